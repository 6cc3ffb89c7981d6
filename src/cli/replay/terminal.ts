import type { Candidate, Example, ReplayReport } from '../../replay/report.js';
import { number } from '../../runtime/figures.js';
import { say } from '../output.js';
import { printTable } from '../table.js';
import { causeOf, type Listing, labelOf, listingsOf, mapLinesOf, scopeOf, summaryOf, unknownsOf } from './findings.js';
import { headsOf, rowsOf } from './rows.js';

const EXAMPLES_PER_GATE = 2;
const MOST_EXAMPLES = 10;

export async function printReport(report: ReplayReport): Promise<void> {
  const { candidates, sweep } = report;
  say(`Replayed ${scopeOf(report)}`);
  const changes = (candidates[0] as Candidate).changes.filter(({ setting }) => setting !== sweep?.key);
  for (const { setting, from, to } of changes) say(`  ${setting}: ${JSON.stringify(from)} → ${JSON.stringify(to)}`);

  const head = { label: sweep?.key ?? '', isPart: false, cells: headsOf(report) };
  const gap = { label: '', isPart: false, cells: [] };
  const rows = rowsOf(report).flatMap((group, index) => [index === 0 ? head : gap, ...group]);
  if (rows.length === 0) return say('There is nothing to replay. Give Sluice some history, or name a file of events.');
  say('');
  await printTable(
    rows,
    [
      { head: '', cell: ({ label, isPart }) => `${isPart ? '  ' : ''}${label}` },
      ...head.cells.map((_, index) => ({
        head: '',
        cell: ({ cells }: typeof head) => cells[index] ?? null,
        isRight: true,
      })),
    ],
    { hasHead: false },
  );

  for (const candidate of candidates) {
    const prefix = sweep ? `${labelOf(report, candidate)}: ` : '';
    // A sweep has too many lists for a screen, so it shows only what must not be overlooked.
    for (const listing of listingsOf(candidate, EXAMPLES_PER_GATE))
      if (!sweep || listing.tone === 'bad') printListing(prefix, listing);
    const map = mapLinesOf(candidate);
    if (map.length > 0)
      say(
        '',
        `${prefix}Changes to the source map: ${number(map.length)}`,
        ...map.slice(0, MOST_EXAMPLES).map((line) => `  ${line}`),
      );
    const unknowns = unknownsOf(candidate);
    if (unknowns.length > 0) say('', `${prefix}History cannot tell`, ...unknowns.map((text) => `  ${text}`));
  }
  say('', ...summaryOf(report));
}

function printListing(prefix: string, { heading, total, examples }: Listing): void {
  const named = ({ title, url, subject }: NonNullable<Example['listedOn']>) =>
    [title, url ?? subject].filter(Boolean).join('  ');
  const indent = ' '.repeat(14);
  say('', `${prefix}${heading}: ${number(total)}`);
  for (const example of examples.slice(0, MOST_EXAMPLES)) {
    say(`  ${example.at.slice(0, 10)}  ${named(example)}`, `${indent}${causeOf(example)}`);
    if (example.listedOn) say(`${indent}on the card of ${named(example.listedOn)}`);
  }
}
