import * as z from 'zod';
import { record, time } from '../runtime/schema/fields.js';

export const Cost = record('Cost', 'What LLM calls cost.', {
  tokens: z.number(),
  unpricedTokens: z.number().describe('Those of the tokens whose model has no price.'),
  usd: z.number(),
});
export type Cost = z.output<typeof Cost>;

export const Spend = record('Spend', "One stage's part of an org's daily LLM budget.", {
  org: z.string(),
  stage: z.string(),
  at: time.describe('When its latest call was answered.'),
  spent: Cost.describe('On that UTC day.'),
  held: Cost.describe('The most that its calls in flight can cost.'),
});
export type Spend = z.output<typeof Spend>;
