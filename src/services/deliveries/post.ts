import type { DeliveryFailure } from '../../delivery/jobs.js';
import { DAY_MS, SECOND_MS } from '../../runtime/time.js';
import { backoffMs, pause } from '../../runtime/waiting.js';
import { boundedFetch, retryAfterMs } from '../http.js';

/** What a receiver's code may use. */
export interface Means {
  env: Record<string, string | undefined>;
  configFolder: string;
  stop: AbortSignal;
}

/** A receiver answered, but not with success. */
export class Refused extends Error {
  constructor(
    readonly status: number,
    private readonly waitMs: number | null,
  ) {
    // Its body is left out: error pages quote the path, which is a webhook's secret.
    super(`it answered ${status}`);
  }

  get failure(): DeliveryFailure {
    // 410 asks a sender to stop.
    const retryAfterMs = Math.min(DAY_MS, this.status === 410 ? DAY_MS : (this.waitMs ?? 0));
    return { reason: this.message, isRejection: [400, 409, 413, 422].includes(this.status), retryAfterMs };
  }
}

const RETRIES = 2;
const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 5 * SECOND_MS;
const BOUNDS = { timeoutMs: 15 * SECOND_MS, maxBytes: 4 * 1024 * 1024 };

/** One JSON request. A brief 429 or 5xx is sat out here; anything longer is left to a later round. */
export async function request(
  url: string,
  { headers, ...init }: { method: string; body?: string; headers?: Record<string, string> },
  stop: AbortSignal,
): Promise<Response> {
  for (let retries = 0; ; retries++) {
    const all = { ...headers, 'content-type': 'application/json' };
    const response = await boundedFetch(url, { ...init, headers: all, redirect: 'manual', signal: stop }, BOUNDS);
    if (response.ok) return response;
    const askedMs = retryAfterMs(response.headers, Date.now());
    const waitMs = askedMs ?? backoffMs(retries, FIRST_WAIT_MS, LONGEST_WAIT_MS);
    const mayPass = response.status === 429 || response.status >= 500;
    if (!mayPass || retries === RETRIES || waitMs > LONGEST_WAIT_MS) throw new Refused(response.status, askedMs);
    await pause(waitMs, stop);
  }
}

export function secretIn(env: Means['env'], variable: string): string {
  const value = env[variable]?.trim();
  if (!value) throw new Error(`${variable} is not set`);
  return value;
}

export function urlOf({ url, urlVariable }: { url?: string; urlVariable: string }, env: Means['env']): string {
  const given = url ?? secretIn(env, urlVariable);
  if (!/^https?:\/\/./i.test(given)) throw new Error(`${urlVariable} is not an http or https URL`);
  return given;
}
