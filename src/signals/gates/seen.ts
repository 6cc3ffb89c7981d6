import { DAY_MS } from '../../runtime/time.js';
import type { TriageGate } from '../gate.js';
import { isCovered } from './adjudicated.js';

export const seen: TriageGate = {
  name: 'seen',
  judge(arrival, _task, { card, id, isAwaitingAnalysis, openings }) {
    if (!card) return null;
    const drop = {
      reason: 'its card is undecided',
      matched: { at: card.at, position: card.position },
      until: null,
      card: id,
    };
    // Under any policy, a card has one signal at the LLM at a time.
    if (isAwaitingAnalysis) return drop;
    if (card.status !== 'pending' || !isCovered(arrival)) return null;

    const { forgetAfterDays } = arrival.policy.subjects;
    if (forgetAfterDays === null) return drop;
    const windowMs = Math.round(forgetAfterDays * DAY_MS);
    const matched = [drop.matched, ...openings].find(({ at }) => Math.abs(arrival.signal.at - at) < windowMs);
    return matched ? { ...drop, matched, until: matched.at + windowMs } : null;
  },
};
