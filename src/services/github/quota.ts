import type { GitHubConfig } from '../../config/sources.js';
import { createGitHub, githubToken, statusOf } from './client.js';
import { type Asker, explain } from './failures.js';

/** Asking costs none of the quota. */
export async function describeQuota(asker: Asker & { github: GitHubConfig | undefined; stop: AbortSignal }) {
  const { github, env, stop } = asker;
  const client = createGitHub(github, env, { longestWaitSeconds: -1, retries: 0, stop });
  try {
    const { remaining, limit } = (await client.rateLimit.get()).data.resources.core;
    return `${remaining} of ${limit} requests are left this hour${githubToken(env) ? '' : '; GITHUB_TOKEN is not set'}`;
  } catch (error) {
    if (statusOf(error) === 404) return { skipped: 'it answers, but reports no rate limit' };
    throw new Error(explain(error, asker).reason);
  }
}
