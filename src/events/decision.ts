import * as z from 'zod';
import { record, time } from '../runtime/schema/fields.js';

export const APPROVALS = ['BUILD', 'SHIP', 'LAUNCH', 'PARTNER', 'INVEST', 'BUY'] as const;
export const DECISIONS = ['KILL', 'DISMISS', 'UNDO', ...APPROVALS] as const;

export function isApproval(word: string | null): boolean {
  return (APPROVALS as readonly (string | null)[]).includes(word);
}

export const Decision = record('Decision', 'What the board decided about a subject.', {
  org: z.string(),
  subject: z.string().describe('A card id, a URL or owner/repo, in any spelling.'),
  decision: z.enum(DECISIONS),
  at: time.describe('A producer may send 0 for the time of publishing.'),
  reason: z.string().nullable(),
  techStackTags: z.array(z.string()),
  title: z.string().nullable(),
  source: z.string().nullable(),
  forever: z.boolean().describe('A KILL that never expires.'),
  origin: z.string().nullable().describe('Where it was made, such as cli, web or paperclip.'),
});
export type Decision = z.output<typeof Decision>;
