import OpenAI from 'openai';
import type { LlmConfig } from '../../config/llm.js';
import { MINUTE_MS } from '../../runtime/time.js';
import { boundedFetch } from '../http.js';

/** Each call has its own, shorter time limit. */
const BOUNDS = { maxBytes: 2 * 1024 * 1024, timeoutMs: 10 * MINUTE_MS };

export type Variables = Record<string, string | undefined>;

/** The client, or what is missing. A server of one's own may need no key. */
export function clientFor(config: LlmConfig, variables: Variables): OpenAI | string {
  const baseURL = config.baseUrl ?? (variables.OPENAI_BASE_URL?.trim() || null);
  const key = variables[config.keyVariable]?.trim();
  const mayLackKey = baseURL !== null && config.keyVariable === 'OPENAI_API_KEY';
  if (!key && !mayLackKey) return `${config.keyVariable} is not set`;
  if (key && /[^ -~]/.test(key)) return `${config.keyVariable} holds a character that no key has`;
  return new OpenAI({
    baseURL,
    apiKey: key || 'no-key-is-sent',
    defaultHeaders: key ? {} : { Authorization: null },
    // The SDK would wait for as long as a server asks, and retry an empty quota.
    maxRetries: 0,
    logLevel: 'off',
    fetch: (url, init) => boundedFetch(String(url), { ...init, redirect: 'manual' }, BOUNDS),
  });
}
