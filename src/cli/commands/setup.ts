import type { Command } from 'commander';
import { examples } from '../help.js';
import { sluiceOptionsOf } from '../open.js';
import type { GlobalOptions } from '../options.js';
import { EXIT, printJson, say } from '../output.js';
import { printTable } from '../table.js';

export function addSetup(program: Command): void {
  program
    .command('init')
    .description('write a commented config that works with no key')
    .option('--force', 'replace the config that is there')
    .addHelpText('after', examples('init', 'init --config team.yaml'))
    .action(async (flags: { force?: boolean }, command: Command) => {
      const { config, json } = command.optsWithGlobals<GlobalOptions>();
      const written = await (await import('../../app/init.js')).init(config, flags);
      if (json) await printJson([written]);
      else say(`Wrote ${written.path}: Hacker News and a feed, hourly.`, 'Next: `sluice scan`, then `sluice board`.');
    });

  program
    .command('doctor')
    .description('check the config and every connection; it spends nothing and delivers nothing')
    .addHelpText('after', examples('doctor', 'doctor --brokers localhost:9092 --json'))
    .action(async (_flags, command: Command) => {
      const found = await (await import('../../app/doctor/index.js')).doctor(sluiceOptionsOf(command));
      if (found.some(({ status }) => status === 'failed')) process.exitCode = EXIT.finding;
      if (command.optsWithGlobals<GlobalOptions>().json) return printJson(found);
      await printTable(found, [
        { head: 'check', cell: ({ check }) => check },
        { head: 'status', cell: ({ status }) => (status === 'failed' ? 'FAILED' : status) },
        { head: 'detail', cell: ({ detail }) => detail },
      ]);
    });
}
