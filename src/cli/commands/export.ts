import type { Command } from 'commander';
import { examples } from '../help.js';
import { withSluice } from '../open.js';
import { printJson } from '../output.js';

export function addExport(program: Command): void {
  program
    .command('export')
    .description('print a topic as JSON Lines: of every org, unless --org names one')
    .argument('<topic>', 'such as signals, kill-decisions, board-queue, verdicts or dead-letters')
    .addHelpText('after', examples('export dead-letters', 'export signals > signals.jsonl'))
    .action((topic: string, _flags, command: Command) =>
      withSluice(command, async (sluice) => {
        for await (const events of sluice.exportTopic(topic)) await printJson(events);
      }),
    );
}
