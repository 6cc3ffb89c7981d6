import * as z from 'zod';
import { type Cost, costOf, FREE, likelyTokens, promptBytesOf } from '../../analysis/llm/cost.js';
import type { Question } from '../../analysis/llm/question.js';
import { failed, type Outcome } from '../../analysis/llm/reply.js';
import type { Prices } from '../../config/llm.js';
import { failureOf } from './failures.js';

const text = z.string().nullish();
const amount = z.number().min(0).optional().catch(undefined);

/** What is read of a 200. Gateways put errors in one, and some report the dollars that they charged. */
const Completion = z.object({
  choices: z.array(z.object({ finish_reason: text, message: z.object({ content: text, refusal: text }) })).catch([]),
  usage: z.object({ prompt_tokens: amount, completion_tokens: amount, cost: amount }).catch({}),
  error: z.object({ code: z.unknown().optional(), message: text }).optional().catch(undefined),
});

export function readCompletion<Value>(
  body: unknown,
  question: Question<Value>,
  prices: Prices,
): Outcome<Value> & { cost: Cost } {
  const { choices = [], usage = {}, error } = Completion.safeParse(body).data ?? {};
  const [choice] = choices;
  if (!choice) {
    if (!error) return { ...failed('unavailable', 'the endpoint did not answer with a chat completion'), cost: FREE };
    const status = typeof error.code === 'number' ? error.code : 500;
    return { ...failureOf(status, error.code, error.message ?? ''), cost: FREE };
  }
  const content = choice.message.content ?? '';
  const inputTokens = usage.prompt_tokens || likelyTokens(promptBytesOf(question));
  const outputTokens = usage.completion_tokens || likelyTokens(Buffer.byteLength(content));
  const priced = costOf(question.model, inputTokens, outputTokens, prices);
  const cost = { ...priced, usd: usage.cost || priced.usd };
  if (choice.message.refusal || choice.finish_reason === 'content_filter')
    return { ...failed('refused', 'the model refused'), cost };
  if (choice.finish_reason === 'length') return { ...failed('cut-off', 'the answer was cut off'), cost };
  return { ...parse(content, question.schema), cost };
}

function parse<Value>(content: string, schema: z.ZodType<Value>): Outcome<Value> {
  let json: unknown;
  try {
    // An endpoint that ignores the schema lets the model put its JSON in a code fence.
    json = JSON.parse(content.trim().replace(/^```(?:json)?|```$/g, ''));
  } catch {
    return failed('invalid', 'the answer is not JSON');
  }
  const { success, data, error } = schema.safeParse(json);
  if (success) return { value: data, failure: null };
  const [issue] = error.issues;
  return failed(
    'invalid',
    `the answer is invalid: ${[issue?.path.join('.'), issue?.message].filter(Boolean).join(': ')}`,
  );
}
