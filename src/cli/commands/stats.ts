import type { Command } from 'commander';
import { printFunnel } from '../funnel.js';
import { examples } from '../help.js';
import { withSluice } from '../open.js';
import { timeMs } from '../options.js';
import { printJson, say } from '../output.js';

export function addStats(program: Command): void {
  program
    .command('stats')
    .description("show an org's funnel over all history, or a span of event time")
    .option('--since <time>', 'from this time on, or for example 7d', timeMs)
    .option('--until <time>', 'up to, but not including, this time', timeMs)
    .addHelpText('after', examples('stats', 'stats --since 7d', 'stats --since 2026-03-24 --until 2026-03-25 --json'))
    .action(({ since, until }: { since?: number; until?: number }, command: Command) =>
      withSluice(command, async (sluice, isJson) => {
        const funnel = await sluice.stats({ sinceMs: since, untilMs: until });
        if (isJson) return printJson([funnel]);
        await printFunnel(funnel);
        const others = (await sluice.orgs()).filter((org) => org !== sluice.org);
        if (others.length > 0)
          say('', `This is the org ${sluice.org}. --org shows others: ${others.slice(0, 10).join(', ')}`);
      }),
    );
}
