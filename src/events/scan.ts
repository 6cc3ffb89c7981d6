import * as z from 'zod';
import { record, time } from '../runtime/schema/fields.js';

export const SCANNERS = ['github-repo', 'github-search', 'hacker-news', 'feed', 'command'] as const;
export type ScannerKind = (typeof SCANNERS)[number];

export const Scan = record('Scan', 'A scan request that passed the source gates.', {
  org: z.string(),
  source: z.string(),
  at: time,
  cycle: z.string().nullable(),
  scanner: z
    .enum(SCANNERS)
    .nullable()
    .describe('The built-in scanner that takes it; null leaves it to an outside one.'),
  isProbation: z.boolean().describe('The source is exhausted, and this is its chance to recover.'),
});
export type Scan = z.output<typeof Scan>;
