import { hasCarriedTitleLike } from '../../board/carried-titles.js';
import { matchOf } from '../../board/kill-list.js';
import { standingRuling } from '../../board/rulings.js';
import { decisionsOf, type Subject } from '../../board/subjects.js';
import { isApproval } from '../../events/decision.js';
import type { Task } from '../../runtime/stage.js';
import { DAY_MS } from '../../runtime/time.js';
import type { Arrival } from '../arrival.js';
import type { TriageGate } from '../gate.js';

export const ADJUDICATED = 'adjudicated';

export const adjudicated: TriageGate = {
  name: ADJUDICATED,
  judge(arrival, task, subject) {
    const ruling = standingRuling(decisionsOf(subject));
    if (!ruling || !isCovered(arrival) || reopens(arrival, task, subject)) return null;
    const { forgetAfterDays } = arrival.policy.subjects;
    const until = forgetAfterDays === null ? null : ruling.at + Math.round(forgetAfterDays * DAY_MS);
    if (until !== null && arrival.signal.at >= until) return null;
    return { reason: `the board decided ${ruling.decision}`, matched: matchOf(ruling), until, card: subject.id };
  },
};

/** Whether `session`, `adjudicated` and `seen` look at this signal at all. */
export function isCovered({ identity, policy }: Arrival): boolean {
  return policy.subjects.cover === 'all' || identity.subject === identity.repo;
}

/**
 * Whether the signal is news about a killed or dismissed card. News also passes `source-hook` and `session`: held back
 * there by a stale repeat, its title would count as carried, and could never reopen the card.
 */
export function reopens(arrival: Arrival, task: Task, subject: Subject): boolean {
  const ruling = standingRuling(decisionsOf(subject));
  const { afterDays, maxSimilarity } = arrival.policy.reopen;
  if (!ruling || isApproval(ruling.decision) || arrival.signal.at < ruling.at + afterDays * DAY_MS) return false;
  return !hasCarriedTitleLike(task, subject, arrival.title.words, maxSimilarity);
}
