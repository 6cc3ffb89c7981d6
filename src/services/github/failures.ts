import { messageOf } from '../../runtime/errors.js';
import { MINUTE_MS, SECOND_MS } from '../../runtime/time.js';
import { retryAfterMs } from '../http.js';
import { redact } from '../redact.js';
import { githubToken, statusOf } from './client.js';

export interface Asker {
  env: NodeJS.ProcessEnv;
  /** When the request was made. */
  at: number;
}

/** Why a request failed, fit for the log; and for a rate limit, when it lifts. */
export function explain(error: unknown, { env, at }: Asker): { reason: string; notBefore?: number } {
  const token = githubToken(env);
  const status = statusOf(error);
  const message = redact(messageOf(error).replace(/ - https:\S+$/, ''), [token]);
  if (status === null) return { reason: message };
  if (status === 401) return { reason: 'GitHub refused the token in GITHUB_TOKEN' };
  if (status === 404) return { reason: 'GitHub has no such repo, or it is private' };

  const headers = new Headers((error as { response: { headers: Record<string, string> } }).response.headers);
  const isSpent = headers.get('x-ratelimit-remaining') === '0';
  const waitMs = retryAfterMs(headers, at);
  const isLimited = status === 429 || (status === 403 && (isSpent || waitMs !== null || /rate limit/i.test(message)));
  if (!isLimited) return { reason: `GitHub answered ${status}: ${message}` };
  const resetAt = (isSpent && Number(headers.get('x-ratelimit-reset')) * SECOND_MS) || at + MINUTE_MS;
  const advice = token ? '' : '; set GITHUB_TOKEN for a higher one';
  return { reason: `GitHub's rate limit is reached${advice}`, notBefore: waitMs === null ? resetAt : at + waitMs };
}
