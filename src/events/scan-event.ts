import * as z from 'zod';
import { record, time } from '../runtime/schema/fields.js';

export const SCAN_EVENT_TYPES = ['scan-request', 'scan-completed', 'scan-failed', 'source-score'] as const;

export const ScanEvent = record('ScanEvent', 'What a scanner asks or reports about a source.', {
  type: z.enum(SCAN_EVENT_TYPES),
  org: z.string(),
  source: z.string(),
  at: time.describe('A producer may send 0 for the time of publishing.'),
  cycle: z.string().nullable(),
  score: z.number().nullable().describe('From 0 to 1. Only, and always, in a source-score.'),
  reason: z.string().nullable().describe('Why a scan failed.'),
});
export type ScanEvent = z.output<typeof ScanEvent>;
