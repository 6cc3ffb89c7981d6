import * as z from 'zod';
import { Position, record, time } from '../runtime/schema/fields.js';

const Standing = record('Standing', "What a source's cycles, approvals and scores add up to.", {
  score: z.number(),
  cause: Position.nullable().describe('The event that last moved the score.'),
  movedAt: time.nullable(),
  setAt: time.nullable().describe('When the score was last set outright.'),
  decayedAt: time.nullable(),
  exhaustedSince: time.nullable(),
  lastCycleAt: time.nullable(),
  lastYieldAt: time.nullable(),
  cycles: z.int(),
  consecutiveZeroCycles: z.int(),
  flaggedAt: time.nullable().describe('When the ICP audit flagged it.'),
});
export type Standing = z.output<typeof Standing>;

const entry = {
  at: time,
  serial: z.int().describe('Orders the entries of one source that have the same time.'),
  position: Position,
};

const RecentCycle = record('RecentCycle', 'A cycle that a late report may still change.', {
  ...entry,
  name: z.string(),
  endedAt: time.nullable().describe('When its scan completed or failed.'),
  isFailed: z.boolean(),
  waiting: z.int().describe('Cards whose analyses are not in.'),
  relevant: z.int(),
  irrelevant: z.int(),
  unanalysed: z.int(),
});
export type RecentCycle = z.output<typeof RecentCycle>;

const Adjustment = record('Adjustment', 'What moves a score from outside a cycle.', {
  ...entry,
  type: z.enum(['score', 'revival', 'approval']),
  score: z.number().describe('The score that it sets, or moves towards.'),
});
export type Adjustment = z.output<typeof Adjustment>;

const Ledger = record('Ledger', "A source's history: the older part added up, and the recent part entry by entry.", {
  settled: Standing,
  cycles: z.array(RecentCycle),
  adjustments: z.array(Adjustment),
  serial: z.int(),
  totalIcpHits: z.int(),
});
export type Ledger = z.output<typeof Ledger>;

export const SourceHealth = record('SourceHealth', 'All that the source gates know of one source.', {
  org: z.string(),
  source: z.string(),
  ledger: Ledger,
  isPinned: z.boolean(),
  isMapped: z.boolean().describe('The source map has activated it.'),
  isRemoved: z.boolean().describe('A user has overruled the source map.'),
  nicheTags: z.array(z.string()),
  admittedAt: time.nullable().describe('Its latest admitted request, unless that scan failed.'),
  skippedAt: time.nullable().describe('When the schedule last recorded that a gate held it back.'),
  completedAt: time.nullable(),
  failedAt: time.nullable(),
  failure: z.string().nullable().describe('Why its latest scan failed, if it did.'),
  failures: z.int().describe('Failed scans in a row.'),
});
export type SourceHealth = z.output<typeof SourceHealth>;
