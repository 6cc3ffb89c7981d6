import * as z from 'zod';
import { json, record, time } from '../runtime/schema/fields.js';

export const Control = record(
  'Control',
  'An order to every task: a policy, settings, a tick, a readmission and so on.',
  {
    type: z.string(),
    org: z.string().nullable().describe('Null for all orgs.'),
    at: time,
    body: json,
  },
);
export type Control = z.output<typeof Control>;
