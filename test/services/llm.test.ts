import { expect, test } from 'vitest';
import { z } from 'zod';
import { ceilingOf } from '../../src/analysis/llm/cost.js';
import { LlmConfig } from '../../src/config/llm.js';
import { askLlm } from '../../src/services/llm/index.js';
import { completion, llmError, startFakeLlm } from '../support/fake-llm.js';

const question = {
  model: 'first',
  fallback: null,
  schema: z.object({ score: z.int().min(0).max(10), tags: z.array(z.string()).max(2) }),
  instructions: 'Score it.',
  data: '{"title":"x"}',
  maxOutputTokens: 200,
};
const value = { score: 3, tags: ['a'] };
const prices = { first: { input: 1, output: 10 } };
const KEY = 'sk-made-up-key';
const never = new AbortController().signal;

async function ask(answer, { config = {}, asked = {}, variables = { OPENAI_API_KEY: KEY } as object } = {}) {
  const llm = await startFakeLlm(answer);
  const parsed = LlmConfig.parse({ ...llm.config, prices, ...config });
  return { llm, reply: await askLlm(parsed, { ...question, ...asked }, never, { ...variables }) };
}

test('gives the checked value with its tokens and cost', async () => {
  const { llm, reply } = await ask(() => completion(value));
  const cost = { tokens: 500, unpricedTokens: 0, usd: 0.0014 };
  expect(reply).toEqual({ value, failure: null, model: 'first', calls: 1, cost });
  expect(llm.received[0].headers.authorization).toBe(`Bearer ${KEY}`);
  expect(ceilingOf(question, prices).usd).toBeGreaterThan(cost.usd);
});

test('sends a strict schema with no bounds, also in the prompt, and no temperature', async () => {
  const { llm } = await ask(() => completion(value));
  const [{ body, instructions }] = llm.calls;
  expect(body.response_format).toMatchObject({
    json_schema: { strict: true, schema: { additionalProperties: false } },
  });
  expect(JSON.stringify(body)).not.toMatch(/minimum|maximum|maxItems|temperature/);
  expect(instructions).toContain('"required":["score","tags"]');
});

test.each([
  ['a refusal', completion('', { message: { refusal: 'no' } }), 'refused', 1],
  ['a content filter', completion('', { finish_reason: 'content_filter' }), 'refused', 1],
  ['a cut-off answer', completion(value, { finish_reason: 'length' }), 'cut-off', 1],
  ['prose', completion('Three, I think.'), 'invalid', 1],
  ['a value out of bounds', completion({ ...value, score: 11 }), 'invalid', 1],
  ['an answer of 3 MiB', completion('x'.repeat(3 << 20)), 'invalid', 1],
  ['a 429', llmError(429), 'rate-limited', 3],
  ['a 429 that asks for an hour', { ...llmError(429), headers: { 'retry-after': '3600' } }, 'rate-limited', 1],
  ['an empty quota', llmError(429, 'insufficient_quota'), 'no-quota', 1],
  ['no credit, inside a 200', { body: { error: { code: 402, message: 'pay' } } }, 'no-quota', 1],
  ['a wrong key', llmError(401), 'unauthorized', 1],
  ['an unknown model', llmError(404), 'not-configured', 1],
  ['a redirect', { status: 307, headers: { location: '/v1/chat/completions' } }, 'not-configured', 1],
  ['a prompt that is too long', llmError(400), 'rejected', 1],
  ['a 503', llmError(503), 'unavailable', 3],
  ['a web page', { body: '<html>' }, 'unavailable', 3],
])('names %s', async (_, served, kind, calls) => {
  const { llm, reply } = await ask(() => served);
  expect(reply).toMatchObject({ value: null, failure: { kind }, calls });
  expect(llm.calls).toHaveLength(calls);
});

test('gives up on a body that never ends, and counts it as spent', async () => {
  const endless = { body: '{', headers: { 'content-type': 'application/json' }, isEndless: true };
  const { reply } = await ask(() => endless, { config: { timeoutSeconds: 0.2 } });
  expect(reply.failure?.kind).toBe('timeout');
  expect(reply.cost.tokens).toBeGreaterThan(question.maxOutputTokens);
});

test('asks the fallback, and pays for both', async () => {
  const answer = ({ model }) => completion(model === 'first' ? 'no' : `\`\`\`json\n${JSON.stringify(value)}\n\`\`\``);
  const { reply } = await ask(answer, { asked: { fallback: 'second' } });
  expect(reply).toMatchObject({ value, model: 'second', calls: 2, cost: { tokens: 1000, unpricedTokens: 500 } });
});

test('estimates tokens that a server does not report, and takes the dollars that a gateway does', async () => {
  const { reply } = await ask(() => completion(value, {}, { cost: 0.25 }));
  expect(reply.cost.tokens).toBeGreaterThan(50);
  expect(reply.cost.usd).toBe(0.25);
});

test('keeps the key and URLs out of a failure', async () => {
  const { reply } = await ask(() => llmError(400, null, `bad ${KEY} at\nhttps://u:p@gateway.example/v1`));
  expect(reply.failure?.reason).toBe('the LLM endpoint answered 400: bad [secret] at [url]');
});

test('sends no key to a server that needs none', async () => {
  const { llm, reply } = await ask(() => completion(value), { variables: {} });
  expect(reply.value).toEqual(value);
  expect(llm.received[0].headers.authorization).toBeUndefined();
});

test('calls nothing without a config, or without the key that it names', async () => {
  const { llm, reply } = await ask(() => completion(value), { config: { keyVariable: 'GATEWAY_KEY' } });
  expect(reply.failure).toEqual({ kind: 'not-configured', reason: 'GATEWAY_KEY is not set' });
  const unconfigured = await askLlm(undefined, question, never, { OPENAI_API_KEY: KEY, OPENAI_BASE_URL: llm.baseUrl });
  expect(unconfigured).toMatchObject({ failure: { kind: 'not-configured' }, calls: 0 });
  expect(llm.calls).toEqual([]);
});

test('refuses a limit in dollars for a model with no price', () => {
  expect(() => LlmConfig.parse({ model: 'm', dailyUsd: 1 })).toThrow(/add m to llm.prices/);
});
