import * as z from 'zod';
import { Position, record, time } from './schema/fields.js';
import { topic } from './topic.js';

export const DeadLetter = record('DeadLetter', 'An input that could not be accepted, and why.', {
  org: z.string().nullable(),
  at: time,
  cause: z.string(),
  stage: z.string().nullable().describe('The stage that met it; null if it never entered the log.'),
  position: Position.nullable().describe('Where the whole record still lies.'),
  file: z.string().nullable(),
  line: z.int().nullable(),
  text: z.string().describe('The input as text, cut at the size limit of an event.'),
});
export type DeadLetter = z.output<typeof DeadLetter>;

const InputRange = record('InputRange', 'Offsets from `from` up to but not including `to`.', {
  topic: z.string(),
  from: z.int(),
  to: z.int(),
  through: z
    .int()
    .nullable()
    .describe('In a merged input a range is part of one pack: what was left of its first so many events.'),
});
export type InputRange = z.output<typeof InputRange>;

const Count = record('Count', 'How often something happened in one hour of event time.', {
  org: z.string(),
  name: z.string(),
  hour: z.int().describe('Hours since 1970.'),
  amount: z.number(),
});
export type Count = z.output<typeof Count>;

export const Receipt = record('Receipt', 'What one commit of one task read, in the order that it was processed.', {
  stage: z.string(),
  partition: z.int(),
  ranges: z.array(InputRange),
  counts: z.array(Count),
});
export type Receipt = z.output<typeof Receipt>;

const Move = record('Move', 'Says that a log is a copy of an embedded one.', {
  callsId: z.string().describe("The first log's id, which stays in the ids of calls."),
  isDone: z.boolean(),
});

const Stamp = record('Stamp', 'Names a log, and the format of what is stored in it.', {
  id: z.string(),
  formatVersion: z.int(),
  move: Move.nullable(),
});
export type Stamp = z.output<typeof Stamp>;

export const deadLetters = topic('dead-letters', DeadLetter, { isPublic: true });
export const receipts = topic('receipts', Receipt);
export const format = topic('format', Stamp, { isBroadcast: true });

export const systemTopics = [deadLetters, receipts, format];
