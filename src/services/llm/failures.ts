import { failed, type Outcome } from '../../analysis/llm/reply.js';

/** Names an HTTP error. A refused key is often quoted back in part, so that message is left out. */
export function failureOf(status: number, code: unknown, message: string): Outcome<never> {
  if (status === 402 || code === 'insufficient_quota') return failed('no-quota', "the LLM account's quota is used up");
  if (status === 401 || status === 403) return failed('unauthorized', `the LLM endpoint refused the key (${status})`);
  if (status === 429) return failed('rate-limited', 'the LLM endpoint is limiting the rate of calls (429)');
  const reason = `the LLM endpoint answered ${status}${message && `: ${message}`}`;
  if (status === 404 || status < 400) return failed('not-configured', reason);
  return failed(status === 408 || status === 409 || status >= 500 ? 'unavailable' : 'rejected', reason);
}
