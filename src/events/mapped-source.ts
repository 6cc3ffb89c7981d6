import * as z from 'zod';
import { record, time } from '../runtime/schema/fields.js';

/** How a repo relates to the customer. Whether it is a competitor or first-party follows from this alone. */
export const CATEGORIES = [
  'native_connector',
  'competitor',
  'integration_platform',
  'multi_tool',
  'adjacent',
  'first_party',
  'known_customer',
] as const;
export type Category = (typeof CATEGORIES)[number];

export const MappedSource = record('MappedSource', 'A repo joins the source map, is confirmed on it, or leaves it.', {
  org: z.string(),
  source: z.string().describe('The repo as owner/repo, case-folded.'),
  at: time,
  isActive: z.boolean().describe('Whether it belongs in the scan manifest. The latest event for a source stands.'),
  reason: z.string(),
  build: z.string().describe('The build whose evidence this rests on.'),
  category: z.enum(CATEGORIES).nullable(),
  nicheTags: z.array(z.string()),
  provenance: z.array(z.string()).describe('How the repo was found, such as search:TERM, owner:NAME or given.'),
  rollup: z.string().nullable(),
  people: z.int().nullable().describe('As probed.'),
  evidenceText: z.string().nullable(),
  evidenceUrl: z.string().nullable(),
});
export type MappedSource = z.output<typeof MappedSource>;
