import * as z from 'zod';
import { record, time } from '../runtime/schema/fields.js';

export const Import = record('Import', 'How far a file has been published. It is written together with those rows.', {
  id: z.string().describe("A hash of the file's path, size and time."),
  startedAt: time,
  rows: z.int(),
  isFinished: z.boolean(),
});
export type Import = z.output<typeof Import>;
