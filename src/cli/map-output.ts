import type { BuildEstimate } from '../app/map/estimate.js';
import type { MapPerson } from '../app/map/people.js';
import type { MapComparison, ShownBuild, ShownCandidate, ShownMap } from '../app/map/show.js';
import { Scores } from '../events/build.js';
import { dollars, number, plural } from '../runtime/figures.js';
import { groupBy } from '../runtime/group-by.js';
import { gigabytes, usdFor } from '../source-map/probe/bytes.js';
import { percent } from '../source-map/probe/evidence.js';
import { minute, say } from './output.js';
import { type Column, printTable } from './table.js';

const MOST_NAMES = 10;
const names = (repos: string[]) =>
  repos.slice(0, MOST_NAMES).join(', ') + (repos.length > MOST_NAMES ? ` and ${repos.length - MOST_NAMES} more` : '');

const FIGURES: Column<ShownCandidate>[] = [
  { head: 'repo', cell: ({ repo }) => repo },
  {
    head: 'people',
    cell: ({ probe }) => probe && `${probe.isLowerBound ? '≥' : ''}${number(probe.people)}`,
    isRight: true,
  },
  { head: 'contrib', cell: ({ probe }) => (probe?.people ? percent(probe.contributorRatio) : null), isRight: true },
];
const REASON: Column<ShownCandidate> = { head: 'reason', cell: ({ reason }) => reason, isFlexible: true };

export function printSummary(build: ShownBuild, candidates: ShownCandidate[]): void {
  const { id, status, reason, notes, adds, removes, brief, cost } = build;
  const count = (decision: string) => number(candidates.filter((each) => each.decision === decision).length);
  const counts = `${plural(candidates.length, 'candidate')}, ${count('activated')} activated, ${count('review')} for review, ${count('rejected')} rejected`;
  say(`Build ${id}: ${status === 'done' ? counts : [status, reason].filter(Boolean).join(': ')}.`);
  const probes = groupBy(
    candidates.flatMap(({ probe }) => probe ?? []),
    ({ kind }) => kind,
  );
  for (const [kind, [first, ...others]] of probes) {
    if (!first) continue;
    const { from, to, timeShare } = first.coverage;
    const seen =
      kind === 'rest'
        ? "each repo's latest events, so counts are lower bounds"
        : `${minute(from)} to ${minute(to)}, ${percent(timeShare)} of the window's hours`;
    say(`Measured ${number(others.length + 1)} by ${kind}: ${seen}.`);
  }
  if (cost.llmCalls + cost.bigQueryBytes > 0) say(`Cost: ${costOf(cost)}.`);
  if (adds.length > 0) say(`${brief.isTrial ? 'Would add' : 'Added'} ${names(adds)}.`);
  if (removes.length > 0) say(`Would remove ${names(removes)}. To do so: sluice map apply ${id}`);
  for (const note of notes) say(`Note: ${note}`);
}

function costOf({ llmCalls, llmTokens, llmUsd, bigQueryBytes }: ShownBuild['cost']): string {
  const llm =
    llmCalls > 0 &&
    `${plural(llmCalls, 'LLM call')}, ${number(llmTokens)} tokens${llmUsd > 0 ? `, ${dollars(llmUsd)}` : ''}`;
  const bigQuery = bigQueryBytes > 0 && `${gigabytes(bigQueryBytes)} of BigQuery, ${dollars(usdFor(bigQueryBytes))}`;
  return [llm, bigQuery].filter(Boolean).join('; ') || 'nothing';
}

export async function printMap({ build, candidates, views, active, rescore }: ShownMap): Promise<void> {
  const stillOn = new Set(active);
  printSummary({ ...build, adds: [], removes: build.removes.filter((repo) => stillOn.has(repo)) }, candidates);
  if (rescore) {
    const { median_source_yield: median, cards, approved, sources } = rescore;
    const barren = sources.filter(({ people }) => people === 0).length;
    say(
      `In its first 30 days: ${plural(cards, 'card')}, ${approved} approved; a median of ${median ?? 0} people a source, and ${barren} with none.`,
    );
  }
  const section = async (title: string, rows: ShownCandidate[], columns: Column<ShownCandidate>[]) => {
    if (rows.length === 0) return;
    say('', title);
    await printTable(rows, [...FIGURES, ...columns]);
  };
  for (const { slug, description, repos } of views)
    await section(
      `${slug}: ${description}`,
      candidates.filter(({ source }) => repos.includes(source)),
      [
        { head: 'category', cell: ({ category }) => category },
        { head: 'evidence', cell: ({ ranking, reason }) => ranking?.evidenceText ?? reason, isFlexible: true },
      ],
    );
  const decided = (decision: string) => candidates.filter((each) => each.decision === decision);
  await section('For review (sluice map accept REPO, or sluice map reject REPO)', decided('review'), [REASON]);
  await section('Rejected', decided('rejected'), [{ head: 'at', cell: ({ step }) => step }, REASON]);
}

export function printBuilds(builds: ShownBuild[]): Promise<void> {
  return printTable(builds, [
    { head: 'id', cell: ({ id }) => id },
    { head: 'asked', cell: ({ requestedAt }) => minute(requestedAt) },
    {
      head: 'status',
      cell: ({ status, step, brief }) =>
        `${status === 'running' ? `at ${step}` : status}${brief.isTrial ? ' (trial)' : ''}`,
    },
    { head: 'model', cell: ({ brief }) => brief.rankModels?.model ?? null },
    { head: 'picks', cell: ({ scores }) => scores?.sources ?? null, isRight: true },
    { head: 'outcome', cell: ({ reason, cost }) => reason ?? `cost ${costOf(cost)}`, isFlexible: true },
  ]);
}

export async function printComparison(sides: MapComparison[]): Promise<void> {
  const figure = (value: number | null | undefined) =>
    value == null ? '-' : Number.isInteger(value) ? number(value) : value.toFixed(2);
  const rows: [string, (side: MapComparison) => string][] = [
    ['model', ({ model }) => model ?? '-'],
    ...Scores.keyof().options.map((score): (typeof rows)[number] => [score, ({ scores }) => figure(scores[score])]),
    ['tokens', ({ cost }) => figure(cost?.llmTokens)],
    ['cost', ({ cost }) => (cost ? dollars(cost.llmUsd + usdFor(cost.bigQueryBytes)) : '-')],
    ['median yield in 30 days', ({ rescore }) => figure(rescore?.median_source_yield)],
  ];
  await printTable(rows, [
    { head: 'score', cell: ([name]) => name },
    ...sides.map(
      (side): Column<(typeof rows)[number]> => ({ head: side.name, cell: ([, of]) => of(side), isRight: true }),
    ),
  ]);
  for (const { name, only } of sides) if (only.length > 0) say('', `Only in ${name}: ${names(only)}`);
}

export async function printPeople(people: MapPerson[]): Promise<void> {
  if (people.length === 0) return say('Nobody has been seen there.');
  await printTable(people, [
    { head: 'login', cell: ({ login }) => login },
    { head: 'contributes', cell: ({ isContributor }) => (isContributor ? 'yes' : 'no') },
    { head: 'signals', cell: ({ signals }) => signals, isRight: true },
    { head: 'last active', cell: ({ lastAt }) => lastAt.slice(0, 10) },
    { head: 'repos', cell: ({ repos }) => repos.join(', '), isFlexible: true },
  ]);
}

export function printEstimate({ mostCandidates, probe, llm, bigQuery }: BuildEstimate): void {
  say(`At most ${plural(mostCandidates, 'candidate')}, measured by ${probe}.`);
  const price = llm.unpricedTokens > 0 ? 'add the model to llm.prices to see dollars' : dollars(llm.usd);
  say(
    llm.calls === 0
      ? 'LLM: none.'
      : `LLM, for that many: ${plural(llm.calls, 'call')}, about ${number(llm.tokens)} tokens; ${price}.`,
  );
  if (bigQuery) say(`BigQuery: ${gigabytes(bigQuery.bytes)}; ${dollars(bigQuery.usd)} at the list price.`);
  if (bigQuery?.refusal) say(`It would not run: ${bigQuery.refusal}.`);
}
