import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Sluice } from '../../app/sluice.js';
import type { SourceStatus } from '../../app/sources/status.js';
import type { SourceWish } from '../../app/sources/work-out.js';
import { SCANNERS } from '../../events/scan.js';
import { plural } from '../../runtime/figures.js';
import { examples } from '../help.js';
import { withSluice } from '../open.js';
import { EXIT, minute, printJson, say } from '../output.js';
import { printTable } from '../table.js';

export function addSources(program: Command): void {
  const sources = program
    .command('sources')
    .description("show each source's health, or change the scan manifest")
    .option('--at-risk', 'only those that the ICP audit has flagged; exits 1 if there are any')
    .addHelpText('after', examples('sources', 'sources --at-risk', 'sources add https://blog.example/feed.xml'))
    .action(({ atRisk }: { atRisk?: boolean }, command: Command) =>
      withSluice(command, async (sluice, isJson) => {
        const found = await sluice.sources({ atRisk });
        if (atRisk && found.length > 0) process.exitCode = EXIT.finding;
        if (isJson) await printJson(found);
        else await (atRisk ? printAtRisk : printSources)(found);
      }),
    );

  sources
    .command('add')
    .description('add a source to the config, working out its kind')
    .argument('<target>', 'a feed, a page that links to one, a GitHub repo, search or trending page, or hacker-news')
    .addOption(
      new Option('--kind <kind>', 'take the target as the URL, repo, query, command or name of this kind').choices([
        ...SCANNERS,
        'outside',
      ]),
    )
    .option('--name <name>', 'default: made from the target')
    .option('--cooldown-hours <hours>', "the time between its scans (default: the policy's, 24)", hours)
    .addHelpText(
      'after',
      examples(
        'sources add acme/widget',
        'sources add https://blog.example --cooldown-hours 6',
        'sources add https://github.com/trending/rust',
        'sources add "stream processing" --kind hacker-news',
        'sources add ./find-leads.sh --kind command',
      ),
    )
    .action((target: string, flags: Omit<SourceWish, 'target'>, command: Command) =>
      change(
        command,
        (sluice) => sluice.addSource({ ...flags, target }),
        ({ source, scanner }) => `Added ${source} (${scanner ?? 'outside'}).`,
      ),
    );

  const onSource = (name: string, description: string) =>
    sources
      .command(name)
      .description(description)
      .argument('<source>')
      .addHelpText('after', examples(`sources ${name} acme/widget`));

  onSource('remove', 'take a source out of the manifest; its history and cards stay').action(
    (name: string, _flags, command: Command) =>
      change(
        command,
        (sluice) => sluice.removeSource(name),
        ({ source }) => `Removed ${source}. Signals that a producer pushes for it still run.`,
      ),
  );
  onSource('revive', 'give an exhausted or pruned source a fresh start').action(
    (name: string, _flags, command: Command) =>
      change(
        command,
        (sluice) => sluice.reviveSource(name),
        ({ source }) => `Revived ${source}: its score is 1, and its audit starts again.`,
      ),
  );
  onSource('pin', 'exempt a source from auto-kill and pruning')
    .option('--off', 'unpin it')
    .action((name: string, { off }: { off?: boolean }, command: Command) =>
      change(
        command,
        (sluice) => sluice.pinSource(name, !off),
        ({ source }) => (off ? `Unpinned ${source}.` : `Pinned ${source}: it is never auto-killed or pruned.`),
      ),
    );
}

function change(
  command: Command,
  apply: (sluice: Sluice) => Promise<SourceStatus>,
  describe: (status: SourceStatus) => string,
): Promise<void> {
  return withSluice(command, async (sluice, isJson) => {
    const status = await apply(sluice);
    if (isJson) await printJson([status]);
    else say(describe(status));
  });
}

function hours(text: string): number {
  if (text.trim() !== '' && Number(text) >= 0) return Number(text);
  throw new InvalidArgumentError('It must be a number of hours.');
}

function printAtRisk(flagged: SourceStatus[]): void {
  if (flagged.length === 0) say('No source is at risk.');
  for (const { source, consecutiveZeroCycles } of flagged)
    say(`AUDIT_FLAGGED: ${source} (${plural(consecutiveZeroCycles, 'zero cycle')})`);
}

async function printSources(all: SourceStatus[]): Promise<void> {
  if (all.length === 0) return say('There are no sources. Start with `sluice init` or `sluice sources add URL`.');
  const next = (time: string | null) =>
    time === null ? 'never' : Date.parse(time) <= Date.now() ? 'due' : minute(time);
  await printTable(all, [
    { head: 'source', cell: ({ source }) => source, isFlexible: true },
    { head: 'scanner', cell: ({ scanner }) => scanner ?? '-' },
    { head: 'status', cell: ({ status }) => status },
    { head: 'score', cell: ({ score }) => score.toFixed(2), isRight: true },
    { head: 'ICP hits', cell: ({ totalIcpHits }) => totalIcpHits, isRight: true },
    { head: 'zero cycles', cell: ({ consecutiveZeroCycles }) => consecutiveZeroCycles, isRight: true },
    { head: 'next scan', cell: ({ nextScanAt }) => next(nextScanAt) },
    { head: 'notes', cell: notesOf, isFlexible: true },
  ]);
}

function notesOf({ status, failure, isPinned, recommendation, prunedAt, listedBy }: SourceStatus): string {
  const notes = [
    failure,
    isPinned && 'pinned',
    recommendation && `${recommendation} recommended`,
    prunedAt && `${status === 'PRUNED' ? 'pruned' : 'to be pruned'} on ${prunedAt.slice(0, 10)}`,
    listedBy === 'map' && 'from the source map',
  ];
  return notes.filter(Boolean).join('; ');
}
