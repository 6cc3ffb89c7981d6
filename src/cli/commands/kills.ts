import type { Command } from 'commander';
import type { KillReport } from '../../app/kills.js';
import { number, plural } from '../../runtime/figures.js';
import { groupBy } from '../../runtime/group-by.js';
import { examples } from '../help.js';
import { withSluice } from '../open.js';
import { endOf, minute, printJson, say } from '../output.js';
import { printTable } from '../table.js';

export function addKills(program: Command): void {
  program
    .command('kills')
    .description('list the active KILLs, their counts, and the log of auto-killed sources')
    .option('--all', 'expired KILLs too')
    .addHelpText('after', examples('kills', 'kills --all --json'))
    .action((flags: { all?: boolean }, command: Command) =>
      withSluice(command, async (sluice, isJson) => {
        const report = await sluice.kills(flags);
        await (isJson ? printJson([report]) : printKills(report));
      }),
    );
}

async function printKills({ kills, counts, autoKills }: KillReport): Promise<void> {
  say(`${plural(counts.active, 'active KILL')}; ${number(counts.expired)} expired.`);
  if (kills.length > 0) {
    say('');
    await printTable(kills, [
      { head: 'subject', cell: ({ subject }) => subject, isFlexible: true },
      { head: 'killed', cell: ({ killedAt }) => minute(killedAt) },
      { head: 'until', cell: ({ until }) => endOf(until) },
      { head: 'tags', cell: ({ techStackTags }) => techStackTags.join(', '), isFlexible: true },
      { head: 'reason', cell: ({ reason }) => reason, isFlexible: true },
    ]);
  }
  const tags = Object.entries(counts.byTag).map(([tag, count]) => `${tag} ${count}`);
  if (tags.length > 0) say('', `By tag: ${tags.join(', ')}`);
  if (autoKills.length === 0) return;

  const bySource = [...groupBy(autoKills, ({ sourceId }) => sourceId).values()];
  say('', `Auto-killed: ${plural(autoKills.length, 'scan request')} of ${plural(bySource.length, 'source')}.`, '');
  await printTable(
    bySource.flatMap((entries) => entries.slice(0, 1).map((latest) => ({ ...latest, times: entries.length }))),
    [
      { head: 'source', cell: ({ sourceId }) => sourceId, isFlexible: true },
      { head: 'score', cell: ({ lastScore }) => lastScore.toFixed(2), isRight: true },
      { head: 'threshold', cell: ({ threshold }) => threshold, isRight: true },
      { head: 'times', cell: ({ times }) => times, isRight: true },
      { head: 'latest', cell: ({ killedAt }) => minute(killedAt) },
      { head: 'reason', cell: ({ reason }) => reason },
    ],
  );
}
