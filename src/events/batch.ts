import * as z from 'zod';
import { json, record, time } from '../runtime/schema/fields.js';

export const Batch = record('Batch', 'A batch that had an idempotency key. It is written together with its events.', {
  id: z.string().describe('A hash of the org and the key.'),
  at: time,
  digest: z.string().describe('A hash of its bytes.'),
  answer: json.describe('What its producer was told, and what a retry is told.'),
});
export type Batch = z.output<typeof Batch>;
