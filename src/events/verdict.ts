import * as z from 'zod';
import { json, Position, record, time } from '../runtime/schema/fields.js';

export const Match = record('Match', 'The earlier event that a gate matched.', { at: time, position: Position });
export type Match = z.output<typeof Match>;

export const Verdict = record('Verdict', 'What became of one signal, scan request or decision.', {
  org: z.string(),
  stage: z.enum(['sources', 'ingest', 'triage']).describe('The stage that reached it.'),
  kind: z.enum(['signal', 'source', 'decision']),
  outcome: z.enum(['dropped', 'queued', 'admitted', 'applied']),
  gate: z.string().nullable().describe('The gate that dropped it.'),
  reason: z.string().nullable(),
  at: time,
  position: Position,
  subject: z.string().nullable(),
  repo: z.string().nullable(),
  card: z.string().nullable().describe('The card that it opened, was sighted on, or decided.'),
  source: z.string().nullable(),
  url: z.string().nullable(),
  title: z.string().nullable(),
  matched: Match.nullable(),
  until: time.nullable().describe('When the block ends.'),
  details: json.nullable(),
});
export type Verdict = z.output<typeof Verdict>;

/** The name under which verdicts of this kind are counted, such as `signals.dropped.seen` or `sources.admitted`. */
export function counterOf({ kind, outcome, gate }: Pick<Verdict, 'kind' | 'outcome' | 'gate'>): string {
  return gate ? `${kind}s.${outcome}.${gate}` : `${kind}s.${outcome}`;
}

/** The reason of a signal that was queued by `readmit`. */
export const READMITTED = 'readmitted';
