import * as z from 'zod';
import { Position, record, time } from '../runtime/schema/fields.js';
import { HOUR_MS, iso } from '../runtime/time.js';
import { Signal } from './signal.js';

/** The producer's name for the cycle, else the UTC hour. */
export function cycleOf({ cycle, at }: { cycle: string | null; at: number }): string {
  return cycle ?? iso(at).slice(0, 13);
}

/** Signals come in runs of one cycle and hour, and the same string again is the quickest to compare. */
let latest = { hour: 0, cycle: '', text: '0 ' };

/** Stands for a cycle within one hour. A producer may use a name for longer than a cycle lasts, or for every cycle. */
export function cycleHourOf({ cycle, at }: { cycle: string | null; at: number }): string | number {
  const hour = Math.floor(at / HOUR_MS);
  if (cycle === null) return hour;
  if (hour !== latest.hour || cycle !== latest.cycle) latest = { hour, cycle, text: `${hour} ${cycle}` };
  return latest.text;
}

export const CycleReport = record('CycleReport', "One fact about a source's cycle, in order with its signals.", {
  org: z.string(),
  source: z.string(),
  cycle: z.string().nullable().describe('Null only in an end or failure that names no cycle: it ends the open one.'),
  at: time.describe("The time of the signal, end or approval. An analysis has its signal's time."),
  type: z
    .enum(['started', 'opened', 'reserved', 'resolved', 'ended', 'failed', 'approved'])
    .describe('A card is opened at once, or reserved and then resolved when its analysis is in.'),
  relevance: z
    .enum(['relevant', 'irrelevant', 'unanalysed'])
    .nullable()
    .describe('Of an opened or resolved card; null if it was blocked while it waited.'),
});
export type CycleReport = z.output<typeof CycleReport>;

const Passed = record('Passed', 'A signal that passed the ingest gates.', { signal: Signal, position: Position });

export const Fresh = record('Fresh', 'What ingest hands to triage: a signal, or the start or end of a cycle.', {
  org: z.string(),
  passed: Passed.nullable(),
  mark: CycleReport.nullable(),
});
export type Fresh = z.output<typeof Fresh>;
