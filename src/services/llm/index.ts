import { APIError, type OpenAI } from 'openai';
import { type Cost, costOf, FREE, likelyTokens, promptBytesOf, sumOf } from '../../analysis/llm/cost.js';
import { jsonSchemaOf, messagesOf, modelsOf, type Question } from '../../analysis/llm/question.js';
import { type Bill, failed, type Outcome, type Reply } from '../../analysis/llm/reply.js';
import type { LlmConfig } from '../../config/llm.js';
import { NO_LLM } from '../../events/analysis.js';
import { messageOf } from '../../runtime/errors.js';
import { SECOND_MS } from '../../runtime/time.js';
import { backoffMs, pause } from '../../runtime/waiting.js';
import { ReplyTooLarge, retryAfterMs } from '../http.js';
import { redact } from '../redact.js';
import { clientFor, type Variables } from './client.js';
import { readCompletion } from './completion.js';
import { failureOf } from './failures.js';

const RETRIES = 2;
const FIRST_WAIT_MS = 500;
/** A server that asks for more is not waited for. */
const LONGEST_WAIT_MS = 20 * SECOND_MS;

type Attempt<Value> = Outcome<Value> & { cost: Cost; askedWaitMs?: number | null };

/**
 * Asks the model, and then its fallback, for one value. Whatever goes wrong is a named failure: it throws only when
 * stopped. `config` is this process's own, and without one nothing is called.
 */
export async function askLlm<Value>(
  config: LlmConfig | undefined,
  question: Question<Value>,
  stop: AbortSignal,
  variables: Variables = process.env,
): Promise<Reply<Value>> {
  const client = config ? clientFor(config, variables) : NO_LLM;
  let reply: Reply<Value> = { ...failed('not-configured', NO_LLM), model: question.model, calls: 0, cost: FREE };
  if (!config) return reply;
  if (typeof client === 'string') return { ...reply, ...failed('not-configured', client) };

  for (const model of modelsOf(question)) {
    for (let retries = 0; ; retries++) {
      const { askedWaitMs, cost, ...outcome } = await attempt(client, config, { ...question, model }, stop);
      const bill: Bill = { calls: reply.calls + 1, cost: sumOf([reply.cost, cost]) };
      if (!outcome.failure) return { ...outcome, model, ...bill };
      const { kind, reason } = outcome.failure;
      reply = { ...failed(kind, redact(reason, [client.apiKey])), model, ...bill };
      const mayPass = kind === 'rate-limited' || kind === 'unavailable';
      const waitMs = askedWaitMs ?? backoffMs(retries, FIRST_WAIT_MS, LONGEST_WAIT_MS);
      if (!mayPass || retries === RETRIES || waitMs > LONGEST_WAIT_MS) break;
      await pause(waitMs, stop);
    }
  }
  return reply;
}

async function attempt<Value>(
  client: OpenAI,
  { timeoutSeconds, prices }: LlmConfig,
  question: Question<Value>,
  stop: AbortSignal,
): Promise<Attempt<Value>> {
  const { model, maxOutputTokens, schema } = question;
  const timeout = AbortSignal.timeout(Math.ceil(timeoutSeconds * SECOND_MS));
  try {
    // No temperature: some models refuse one.
    const body = await client.chat.completions.create(
      {
        model,
        messages: messagesOf(question),
        max_completion_tokens: maxOutputTokens,
        response_format: {
          type: 'json_schema',
          json_schema: { name: 'answer', strict: true, schema: jsonSchemaOf(schema) },
        },
      },
      { signal: AbortSignal.any([stop, timeout]) },
    );
    return readCompletion(body, question, prices);
  } catch (error) {
    stop.throwIfAborted();
    const cause = error instanceof APIError && error.cause ? error.cause : error;
    if (timeout.aborted || cause instanceof ReplyTooLarge) {
      // An answer that was not read to its end may still be billed in full.
      const cost = costOf(model, likelyTokens(promptBytesOf(question)), maxOutputTokens, prices);
      if (!timeout.aborted) return { ...failed('invalid', messageOf(cause)), cost };
      return { ...failed('timeout', `the LLM did not answer in ${timeoutSeconds} s`), cost };
    }
    if (!(error instanceof APIError) || error.status === undefined)
      return { ...failed('unavailable', `the call to the LLM endpoint failed: ${messageOf(cause)}`), cost: FREE };
    return {
      ...failureOf(error.status, error.code, error.message.replace(/^\d+ /, '')),
      cost: FREE,
      askedWaitMs: error.headers && retryAfterMs(error.headers, Date.now()),
    };
  }
}
