import type { Prices } from '../../config/llm.js';
import type { Cost } from '../../events/spend.js';
import { jsonSchemaOf, messagesOf, modelsOf, type Question } from './question.js';

export type { Cost };

export const FREE: Cost = { tokens: 0, unpricedTokens: 0, usd: 0 };

export function sumOf(costs: Cost[]): Cost {
  const total = (field: keyof Cost) => costs.reduce((sum, cost) => sum + cost[field], 0);
  return { tokens: total('tokens'), unpricedTokens: total('unpricedTokens'), usd: total('usd') };
}

export function scaled({ tokens, unpricedTokens, usd }: Cost, factor: number): Cost {
  return { tokens: tokens * factor, unpricedTokens: unpricedTokens * factor, usd: usd * factor };
}

/** Dollars, without the noise that adding fractions leaves. */
export function toMillionths(usd: number): number {
  return Math.round(usd * 1e6) / 1e6;
}

export function costOf(model: string, inputTokens: number, outputTokens: number, prices: Prices): Cost {
  const tokens = inputTokens + outputTokens;
  const price = Object.hasOwn(prices, model) ? prices[model] : undefined;
  if (!price) return { tokens, unpricedTokens: tokens, usd: 0 };
  return { tokens, unpricedTokens: 0, usd: (inputTokens * price.input + outputTokens * price.output) / 1e6 };
}

/** The schema may be billed apart from the messages. */
export function promptBytesOf(question: Question): number {
  return Buffer.byteLength(JSON.stringify([messagesOf(question), jsonSchemaOf(question.schema)]));
}

/** For estimates. It is about right for English. */
export function likelyTokens(bytes: number): number {
  return Math.ceil(bytes / 4);
}

/** The most that a question can cost: no token is shorter than a byte, and the fallback may be asked too. */
export function ceilingOf(question: Question, prices: Prices): Cost {
  const bytes = promptBytesOf(question);
  return sumOf(modelsOf(question).map((model) => costOf(model, bytes, question.maxOutputTokens, prices)));
}
