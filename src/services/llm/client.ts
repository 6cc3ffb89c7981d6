import OpenAI from 'openai';
import type { LlmConfig } from '../../config/llm.js';

const MOST_REPLY_BYTES = 2 * 1024 * 1024;

export type Variables = Record<string, string | undefined>;

export class ReplyTooLarge extends Error {}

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
    fetch: fetchBounded,
  });
}

async function fetchBounded(url: string | URL | Request, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, { ...init, redirect: 'manual' });
  let bytes = 0;
  const meter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, out) {
      bytes += chunk.length;
      if (bytes > MOST_REPLY_BYTES) throw new ReplyTooLarge('the answer is over 2 MiB');
      out.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(meter), response);
}
