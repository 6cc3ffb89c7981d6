import * as z from 'zod';
import { Position, record, time } from '../runtime/schema/fields.js';
import { isApproval } from './decision.js';
import { Analysis } from './signal.js';
import { Cost } from './spend.js';

/** Whether a signal fits the ideal customer profile. */
export function isRelevant({ icpScore, revenuePotential, action }: Analysis): boolean {
  return (icpScore ?? 0) > 0 || (revenuePotential ?? 0) > 0 || isApproval(action);
}

export const NO_LLM = 'no LLM is configured';

const ticket = {
  org: z.string(),
  card: z.string(),
  position: Position.describe('Where the signal that opened the card lies.'),
  isBacklog: z.boolean().describe('The card is already on the board, unanalysed.'),
};

export const Admitted = record('Admitted', 'A card to analyse. Each gets exactly one Analyzed.', {
  ...ticket,
  at: time,
  subject: z.string(),
  source: z.string(),
  url: z.string().nullable(),
  title: z.string().nullable(),
  repo: z.string().nullable(),
  content: z.string().nullable(),
});
export type Admitted = z.output<typeof Admitted>;

export const Analyzed = record('Analyzed', 'The analysis of a card, or why it has none.', {
  ...ticket,
  analysis: Analysis.nullable(),
  unanalysed: z.string().nullable(),
  model: z.string().nullable().describe('The model that made the analysis.'),
  cost: Cost.describe("This signal's share of the calls that it was in."),
  isCached: z.boolean().describe('The analysis and its cost are those of an earlier signal. Nothing was paid now.'),
});
export type Analyzed = z.output<typeof Analyzed>;
