import type { Policy } from '../../../topology/policies.js';
import { decisionsOf, type Subject, subjectById } from '../../board/subjects.js';
import { bestTitleMatch, titles } from '../../board/titles.js';
import { cycleOf } from '../../events/cycle.js';
import type { Task } from '../../runtime/stage.js';
import { DAY_MS } from '../../runtime/time.js';
import type { Arrival } from '../arrival.js';
import type { TriageGate } from '../gate.js';

const windowMs = ({ nearDuplicate }: Policy) => nearDuplicate.windowDays * DAY_MS;

export const nearDuplicate: TriageGate = {
  name: 'near-duplicate',
  memory: { timeline: titles, windowMs },
  judge(arrival, task, subject) {
    const { signal, policy } = arrival;
    if (!isMergeable(subject) || signal.title === null) return null;
    const match = bestTitleMatch(task, signal.org, arrival.title, {
      threshold: policy.nearDuplicate.threshold,
      at: signal.at,
      windowMs: windowMs(policy),
      cycle: policy.nearDuplicate.scope === 'cycle' ? cycleOf(signal) : null,
      minWords: policy.titleGuards.enabled ? policy.titleGuards.minWords : null,
      accept: ({ card }) => !isAnotherRepo(arrival, task, card),
    });
    if (!match) return null;
    const { card, at, position } = match.entry;
    const reason = `its title is ${Math.round(match.similarity * 100)}% like a card's`;
    return { reason, matched: { at, position }, until: null, card, merges: true };
  },
};

/** A subject that has a card, or that the board has named, is a thing of its own. */
export function isMergeable(subject: Subject): boolean {
  return subject.card === null && decisionsOf(subject).length === 0;
}

/** A card takes on the repo of a subject that is merged into it, so its own title cannot tell. */
export function isAnotherRepo({ signal, identity, policy }: Arrival, task: Task, card: string): boolean {
  if (!policy.titleGuards.enabled || identity.repo === null) return false;
  return (subjectById(task, signal.org, card)?.card?.repo ?? identity.repo) !== identity.repo;
}
