import * as z from 'zod';
import { record, time } from '../runtime/schema/fields.js';

const KillEntry = record('KillEntry', 'A KILL that has not been undone or overruled.', {
  killedAt: time,
  until: time,
  reason: z.string().nullable(),
  techStackTags: z.array(z.string()),
  title: z.string().nullable(),
  source: z.string().nullable(),
  card: z.string().nullable(),
  offset: z.int().describe('Where the KILL lies in kill-decisions.'),
});
export type KillEntry = z.output<typeof KillEntry>;

export const KillState = record('KillState', 'Whether a subject is killed, once card ids and merges are resolved.', {
  org: z.string(),
  subject: z.string(),
  isAlias: z.boolean().describe('The subject was merged into another, which has a state of its own.'),
  asOfOffset: z.int().describe('The last decision in kill-decisions that this takes in.'),
  kill: KillEntry.nullable(),
});
export type KillState = z.output<typeof KillState>;
