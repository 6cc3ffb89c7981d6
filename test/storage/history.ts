import type { Sluice } from '../../src/index.js';
import { allCards, hour } from '../support/sluice.js';

/** Made-up signals, each about a repo of its own. */
export function signals(first: number, count: number, source = 'feed', at = hour(0)) {
  return Array.from({ length: count }, (_, index) => ({
    source,
    at,
    url: `https://github.com/acme/tool-${first + index}`,
    title: `Tool ${first + index}`,
  }));
}

export const kill = (subject: string, at = hour(1)) => ({ type: 'decision', subject, decision: 'KILL', at });

/** What a user can see of a log. */
export async function outlook(sluice: Sluice) {
  return {
    cards: await allCards(sluice),
    stats: await sluice.stats(),
    kills: await sluice.kills(),
    why: await sluice.why('acme/tool-1'),
    policy: await sluice.policy(),
  };
}
