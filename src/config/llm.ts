import * as z from 'zod';
import { httpUrl, text, variableName } from './fields.js';

const DEFAULT_DAILY_USD = 5;

/** US dollars per million tokens. */
const Price = z.strictObject({ input: z.number().min(0), output: z.number().min(0) });
export type Prices = Record<string, z.output<typeof Price>>;

export const LlmConfig = z
  .strictObject({
    model: text,
    /** Asked when the model gives no usable answer. */
    fallback: text.optional(),
    /** Else `OPENAI_BASE_URL`, else OpenAI. */
    baseUrl: httpUrl.optional(),
    keyVariable: variableName.default('OPENAI_API_KEY'),
    /** By model. */
    prices: z.record(z.string(), Price).default({}),
    dailyUsd: z.number().min(0).optional(),
    dailyTokens: z.int().min(0).optional(),
    signalsPerCall: z.int().min(1).max(25).default(10),
    callsInFlight: z.int().min(1).max(64).default(16),
    timeoutSeconds: z.number().positive().max(300).default(120),
  })
  .superRefine(({ model, fallback, prices, dailyUsd }, context) => {
    const unpriced = [model, fallback].find((name) => name !== undefined && !Object.hasOwn(prices, name));
    if (!dailyUsd || unpriced === undefined) return;
    const message = `a limit in dollars needs a price: add ${unpriced} to llm.prices, or set llm.dailyTokens instead`;
    context.addIssue({ code: 'custom', path: ['dailyUsd'], message });
  });
export type LlmConfig = z.output<typeof LlmConfig>;

/** What steps need to choose models and to keep to the budget. The endpoint and its key stay out of the log. */
export function llmSettingsFrom(llm: LlmConfig) {
  const { model, prices, signalsPerCall, callsInFlight } = llm;
  return {
    model,
    fallback: llm.fallback ?? null,
    prices,
    dailyUsd: llm.dailyUsd ?? DEFAULT_DAILY_USD,
    dailyTokens: llm.dailyTokens ?? null,
    signalsPerCall,
    callsInFlight,
  };
}
export type LlmSettings = ReturnType<typeof llmSettingsFrom>;
