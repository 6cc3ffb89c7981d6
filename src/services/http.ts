import { unescape as percentDecoded } from 'node:querystring';
import { messageOf } from '../runtime/errors.js';
import { SECOND_MS } from '../runtime/time.js';

const MIB = 1024 * 1024;
/** A parser spends a hundred bytes or more on each tag, object and list, however few bytes it took to send. */
const MOST_PARTS = 500_000;
const OPENERS = Buffer.from('<{[');
const BODILESS_STATUSES = [204, 205, 304];

export interface Bounds {
  /** For the whole exchange, the body included. 30 s by default. */
  timeoutMs?: number;
  /** Of the body, once decompressed. 16 MiB by default. */
  maxBytes?: number;
}

/** A request got no usable reply. The message holds no path, query or credentials, so it is fit for the log. */
class HttpFailure extends Error {
  override name = 'HttpFailure';
}

export class ReplyTooLarge extends HttpFailure {}

/**
 * `fetch`, but the reply is read in full within the bounds before it is handed over, whatever its status. A user and
 * password in the URL become basic authentication. If the caller's own signal aborts, its reason is thrown as it is.
 */
export async function boundedFetch(
  target: string | URL,
  init: RequestInit = {},
  { timeoutMs = 30 * SECOND_MS, maxBytes = 16 * MIB }: Bounds = {},
): Promise<Response> {
  const url = new URL(target);
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), timeoutMs);
  try {
    const headers = withCredentialsOf(url, new Headers(init.headers));
    const signal = AbortSignal.any([timeout.signal, ...(init.signal ? [init.signal] : [])]);
    const reply = await fetch(url, { ...init, headers, signal });
    const body = await readUpTo(reply, maxBytes, url.host);
    const whole = new Response(BODILESS_STATUSES.includes(reply.status) ? null : body, reply);
    return Object.defineProperty(whole, 'url', { value: reply.url });
  } catch (error) {
    init.signal?.throwIfAborted();
    if (error instanceof HttpFailure) throw error;
    if (timeout.signal.aborted) throw new HttpFailure(`${url.host} did not answer within ${timeoutMs / SECOND_MS} s`);
    throw new HttpFailure(`${url.host} could not be reached: ${causeOf(error)}`);
  } finally {
    clearTimeout(timer);
  }
}

/** How long a reply's `Retry-After` asks to wait, if it does. */
export function retryAfterMs(headers: Headers, nowMs: number): number | null {
  const value = headers.get('retry-after')?.trim() ?? '';
  const waitMs = /^\d+$/.test(value) ? Number(value) * SECOND_MS : Date.parse(value) - nowMs;
  return Number.isNaN(waitMs) ? null : Math.max(0, waitMs);
}

function withCredentialsOf(url: URL, headers: Headers): Headers {
  if (url.username || url.password) {
    headers.set(
      'authorization',
      `Basic ${Buffer.from(percentDecoded(`${url.username}:${url.password}`)).toString('base64')}`,
    );
    url.username = url.password = '';
  }
  if (!headers.has('user-agent')) headers.set('user-agent', 'sluice');
  return headers;
}

async function readUpTo({ body }: Response, maxBytes: number, host: string): Promise<Buffer<ArrayBuffer>> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  let parts = 0;
  for await (const chunk of body ?? []) {
    bytes += chunk.length;
    if (bytes > maxBytes) throw new ReplyTooLarge(`${host} sent more than the limit of ${maxBytes / MIB} MiB`);
    parts += partsIn(chunk);
    if (parts > MOST_PARTS)
      throw new ReplyTooLarge(`${host} sent more than the limit of ${MOST_PARTS} tags or objects`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function partsIn(chunk: Uint8Array): number {
  let parts = 0;
  for (const opener of OPENERS)
    for (let at = chunk.indexOf(opener); at >= 0; at = chunk.indexOf(opener, at + 1)) parts++;
  return parts;
}

/** The network's own word for it. Other messages from `fetch` can quote a URL or a header. */
function causeOf(error: unknown): string {
  const cause = (error as { cause?: { code?: unknown } }).cause;
  if (!cause) return 'the request is not valid';
  return typeof cause.code === 'string' ? cause.code : messageOf(cause);
}
