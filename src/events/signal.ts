import * as z from 'zod';
import { json, record, time } from '../runtime/schema/fields.js';

export const Analysis = record('Analysis', 'What a signal is worth to the org.', {
  icpScore: z.number().nullable().describe('How well it fits the ideal customer profile, from 0 to 1.'),
  revenuePotential: z.number().nullable(),
  action: z.string().nullable().describe('The advice, in upper case, such as BUILD or KILL.'),
  techStackTags: z.array(z.string()),
  brief: z.string().nullable(),
});
export type Analysis = z.output<typeof Analysis>;

export const Signal = record('Signal', 'One observation from a source. It has a url, a title or a repoId.', {
  org: z.string(),
  source: z.string(),
  at: time.describe('When it was observed. A producer may send 0 for the time of publishing.'),
  cycle: z.string().nullable().describe('The round of scanning; if null, the UTC hour of `at`.'),
  url: z.string().nullable(),
  title: z.string().nullable(),
  repoId: z.string().nullable().describe('The GitHub repo that it belongs to, as owner/repo.'),
  content: z.string().nullable(),
  contentHash: z.string().nullable(),
  fingerprint: z.string().nullable(),
  campaignHook: z.string().nullable(),
  actor: z.string().nullable(),
  publishedAt: time.nullable(),
  analysis: Analysis.nullable(),
  metadata: json.nullable().describe('Any other fields, as a JSON object. Shown on the card, never hashed.'),
});
export type Signal = z.output<typeof Signal>;
