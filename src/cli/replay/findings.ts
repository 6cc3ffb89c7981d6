import type { Candidate, DecidedExample, Difference, Example, Fates, ReplayReport } from '../../replay/report.js';
import { number, plural } from '../../runtime/figures.js';
import { minute } from '../output.js';
import { absentOf, percent, signed } from './rows.js';

// The report in words, for the terminal and the page alike.

export function labelOf({ sweep }: ReplayReport, { name }: Candidate): string {
  return sweep ? `${sweep.key}=${name}` : name;
}

export function scopeOf({ org, since, until, isTrimmed, baseline }: ReplayReport): string {
  const span = `${since ? `, from ${minute(since)}` : ''}${until ? `, until ${minute(until)}` : ''}`;
  const note = isTrimmed ? ' Retention has deleted what came before, so both sides start with no memory.' : '';
  return `${plural(baseline.signals.in, 'signal')} of the org ${org}${span}${span && ' UTC'}.${note}`;
}

/** What a reader in a hurry needs. */
export function summaryOf(report: ReplayReport): string[] {
  const { baseline, candidates, sweep } = report;
  if (sweep)
    return [
      sweep.best === null
        ? `No recommendation: ${sweep.reason}.`
        : `Recommended: ${sweep.key}=${sweep.best}; ${sweep.reason}.`,
    ];
  const { name, signals, approved, killed, gained, lost } = candidates[0] as Candidate;
  const [before, change] = [baseline.signals.queued, signals.queued - baseline.signals.queued];
  const share = before > 0 ? ` (${signed(change / before, percent)})` : '';
  const comparison = change === 0 ? 'as many as before' : `in place of ${number(before)}${share}`;
  const fate = (fates: Fates, verb: string, kind: string) =>
    fates.decided > 0 ? `${verb} ${number(absentOf(fates))} of ${plural(fates.decided, `${kind} card`)}` : [];
  const fates = [fate(approved, 'missed', 'approved'), fate(killed, 'spared', 'killed')].flat();
  if (gained.count + lost.count === 0) return [`${name}: the same ${plural(before, 'card')}, none gained or lost.`];
  return [
    `${name}: ${plural(signals.queued, 'card')}, ${comparison}.`,
    fates.length > 0
      ? `It would have ${fates.join(', and ')}.`
      : 'The board has approved or killed none of these cards.',
  ];
}

/** Empty if history can answer everything. */
export function unknownsOf({ unknownScans, llm, map, mapChanges, approved, killed, dismissed }: Candidate): string[] {
  const cards = approved.unknown + killed.unknown + dismissed.unknown;
  const activated = mapChanges.filter(({ to }) => to === 'activated').length;
  const unknowns: [number, string][] = [
    [map.unknown, `the verdict on ${plural(map.unknown, 'map candidate')} without the probe or ranking that it needs`],
    [activated, `what ${plural(activated, 'newly activated source')} would have yielded`],
    [unknownScans, `what ${plural(unknownScans, 'scan')} that never ran would have found`],
    [llm.unknown, `the analysis and cost of ${plural(llm.unknown, 'signal')} that the LLM never saw`],
    [cards, `whether ${plural(cards, 'decided card')} would have come by a later scan or signal`],
  ];
  return unknowns.flatMap(([count, text]) => (count > 0 ? text : []));
}

export interface Listing {
  heading: string;
  tone: 'bad' | 'good' | 'plain';
  total: number;
  examples: (Example | DecidedExample)[];
}

/** The cards behind the figures, those that the board wanted first. */
export function listingsOf({ approved, killed, gained, lost }: Candidate, examplesPerGate: number): Listing[] {
  const decided = (heading: string, tone: Listing['tone'], fates: Fates) => ({
    heading: `${heading}${fates.unknown > 0 ? ', or may have been' : ''}`,
    tone,
    total: fates.decided - fates.kept,
    examples: fates.examples,
  });
  const byGate = (verb: string, { byGate, examples }: Difference) =>
    Object.entries(byGate).map(([gate, total]) => ({
      heading: `${verb} ${gate}`,
      tone: 'plain' as const,
      total,
      examples: examples.filter((example) => example.gate === gate).slice(0, examplesPerGate),
    }));
  return [
    decided('Approved cards that would have been missed', 'bad', approved),
    decided('Killed cards that would have been spared', 'good', killed),
    ...byGate('Cards lost to', lost),
    ...byGate('Cards gained from', gained),
  ].filter(({ total }) => total > 0);
}

export function mapLinesOf({ mapChanges }: Candidate): string[] {
  return [...new Set(mapChanges.map(({ repo, from, to, reason }) => `${repo}: ${from} → ${to} (${reason})`))];
}

export function causeOf(example: Example | DecidedExample): string {
  const decided = 'fate' in example ? `${example.decision}${example.fate === 'unknown' ? ', fate unknown' : ''}; ` : '';
  return `${decided}${example.gate}${example.reason ? `: ${example.reason}` : ''}`;
}
