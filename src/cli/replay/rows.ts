import { GATE_ORDER } from '../../../topology/stages.js';
import type { Candidate, Fates, ReplayReport, Side } from '../../replay/report.js';
import { dollars, number, percent as toPercent } from '../../runtime/figures.js';

// The report's figures, side by side, for the terminal and the page alike.

export interface Row {
  label: string;
  /** It is a part of the row above. */
  isPart: boolean;
  /** The baseline's, then each candidate's, and then the change if there is only one candidate. */
  cells: string[];
}

type Format = (value: number) => string;
type Reading<Of> = [label: string, read: (side: Of) => number | null, format?: Format];

export const percent: Format = (share) => toPercent(share, 1);

export function signed(change: number, format: Format = number): string {
  return `${change < 0 ? '-' : '+'}${format(Math.abs(change))}`;
}

/** The cards that would have had no place of their own on the board. */
export function absentOf({ dropped, merged }: Fates): number {
  return dropped + merged;
}

export function headsOf({ baseline, candidates }: ReplayReport): string[] {
  return [...[baseline, ...candidates].map(({ name }) => name), ...(candidates.length === 1 ? ['change'] : [])];
}

/** In groups. A label that starts with a space is a part. */
export function rowsOf({ baseline, candidates }: ReplayReport): Row[][] {
  const row = (label: string, values: (number | null)[], format: Format = number): Row[] => {
    // A share of 0 is a finding, where a count of 0 is clutter.
    if (values.every((value) => (format === percent ? value === null : !value))) return [];
    const [before = null, after = null] = values;
    const change = before === null || after === null || before === after ? '' : signed(after - before, format);
    const cells = values.map((value) => (value === null ? '' : format(value)));
    return [
      {
        label: label.trim(),
        isPart: label.startsWith(' '),
        cells: candidates.length === 1 ? [...cells, change] : cells,
      },
    ];
  };
  const both = (...readings: Reading<Side>[]) =>
    readings.flatMap(([label, read, format]) => row(label, [baseline, ...candidates].map(read), format));
  const own = (...readings: Reading<Candidate>[]) =>
    readings.flatMap(([label, read]) => row(label, [null, ...candidates.map(read)]));
  const drops = (kind: 'sources' | 'signals') =>
    both(
      ...GATE_ORDER[kind].map(
        (gate): Reading<Side> => [` dropped by ${gate}`, (side) => side[kind].dropped[gate] ?? 0],
      ),
    );
  const fates = (kind: 'approved' | 'killed' | 'dismissed', label: string, verb: string) => {
    const { decided } = (candidates[0] as Candidate)[kind];
    if (decided === 0) return [];
    return [
      ...row(label, [decided, ...candidates.map((side) => side[kind].kept)]),
      ...own(
        [` ${verb}: not on the board`, (side) => side[kind].dropped],
        [` ${verb}: merged into another`, (side) => side[kind].merged],
        [' unknown', (side) => side[kind].unknown],
      ),
    ];
  };

  const groups = [
    both(
      ['Source map candidates', ({ map }) => map.activated + map.review + map.rejected + map.unknown],
      [' rejected', ({ map }) => map.rejected],
      [' left for review', ({ map }) => map.review],
      [' activated', ({ map }) => map.activated],
      [' unknown', ({ map }) => map.unknown],
    ),
    [
      ...both(['Scan requests', ({ sources }) => sources.in]),
      ...drops('sources'),
      ...both([' admitted', ({ sources }) => sources.admitted]),
      ...own([' of those, never ran: unknown', ({ unknownScans }) => unknownScans]),
    ],
    [
      ...own(['Signals of refused scans', ({ refused }) => refused.signals]),
      ...both(['Signals', ({ signals }) => signals.in]),
      ...drops('signals'),
    ],
    [
      ...both(['Cards queued', ({ signals }) => signals.queued]),
      ...own([' gained', ({ gained }) => gained.count], [' lost', ({ lost }) => lost.count]),
    ],
    both(
      ['LLM calls', ({ llm }) => llm.calls],
      [' tokens', ({ llm }) => llm.tokens],
      [' cost', ({ llm }) => llm.usd, dollars],
      ['Signals for the LLM', ({ llm }) => llm.analysed + llm.cached + llm.unanalysed + llm.unknown],
      [' analysed', ({ llm }) => llm.analysed],
      [' from the cache', ({ llm }) => llm.cached],
      [' left unanalysed', ({ llm }) => llm.unanalysed],
      [' never analysed: unknown', ({ llm }) => llm.unknown],
    ),
    [
      ...fates('approved', 'Approved cards', 'missed'),
      ...fates('killed', 'Killed cards', 'spared'),
      ...fates('dismissed', 'Dismissed cards', 'spared'),
    ],
    both(
      ['Marked "like killed", then decided', ({ lookalikes }) => lookalikes.marked],
      [' killed (precision)', ({ lookalikes }) => lookalikes.precision, percent],
      [' share of all kills (recall)', ({ lookalikes }) => (lookalikes.marked > 0 ? lookalikes.recall : null), percent],
      [' precision of chance', ({ lookalikes }) => (lookalikes.marked > 0 ? lookalikes.killRate : null), percent],
    ),
  ];
  return groups.filter((group) => group.length > 0);
}
