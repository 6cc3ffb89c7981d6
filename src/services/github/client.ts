import { retry } from '@octokit/plugin-retry';
import { throttling } from '@octokit/plugin-throttling';
import { Octokit } from '@octokit/rest';
import type { GitHubConfig } from '../../config/sources.js';
import { boundedFetch } from '../http.js';

export type GitHub = Octokit;

export interface GitHubOptions {
  /** A rate limit that lifts within this long is waited out, twice at most. A longer one is thrown. 65 s by default. */
  longestWaitSeconds?: number;
  /** How often a 5xx or a broken connection is tried again. 2 by default. */
  retries?: number;
  /** Aborts every request. */
  stop?: AbortSignal;
}

const Client = Octokit.plugin(retry, throttling);
/** The retry plugin would send a 429 again even when the throttle has declined to. */
const FINAL_STATUSES = [400, 401, 403, 404, 409, 410, 422, 429, 451];
const MOST_WAITS = 2;
const silent = () => {};

export function githubToken(env: NodeJS.ProcessEnv): string | undefined {
  return env.GITHUB_TOKEN?.trim() || env.GH_TOKEN?.trim() || undefined;
}

export function createGitHub(
  config: GitHubConfig | undefined,
  env: NodeJS.ProcessEnv,
  { longestWaitSeconds = 65, retries = 2, stop }: GitHubOptions = {},
): GitHub {
  const isWorthWaiting = (seconds: number, _request: unknown, _client: unknown, waits: number) =>
    seconds <= longestWaitSeconds && waits < MOST_WAITS;
  return new Client({
    auth: githubToken(env),
    baseUrl: (config?.baseUrl ?? (env.GITHUB_API_URL || 'https://api.github.com')).replace(/\/+$/, ''),
    userAgent: 'sluice',
    log: { debug: silent, info: silent, warn: silent, error: silent },
    request: { fetch: boundedFetch, signal: stop },
    retry: { retries, doNotRetry: FINAL_STATUSES },
    throttle: { onRateLimit: isWorthWaiting, onSecondaryRateLimit: isWorthWaiting },
  });
}

/** The HTTP status of a failed request. Octokit throws on 304 too. */
export function statusOf(error: unknown): number | null {
  return (error as { response?: { status: number } }).response?.status ?? null;
}
