import { withoutSightings } from '../board/card.js';
import { recordDecision } from '../board/decide.js';
import { announceDeparture } from '../board/kill-states.js';
import { liftFromAll } from '../board/members.js';
import { killIn } from '../board/rulings.js';
import {
  bareSubject,
  decisionsOf,
  homeOf,
  killBlocking,
  leaveRepo,
  membersOf,
  type Subject,
  saveSubject,
  subjectById,
} from '../board/subjects.js';
import { policyOf } from '../control/in-force.js';
import { Order } from '../control/orders.js';
import type { Signal } from '../events/signal.js';
import { READMITTED } from '../events/verdict.js';
import { cardIdOf } from '../identity/subject.js';
import type { Position } from '../runtime/schema/fields.js';
import type { Task } from '../runtime/stage.js';
import { admit } from './admission.js';
import { Arrival } from './arrival.js';
import { SIGNALS_IN } from './verdicts.js';

export interface Readmission {
  signal: Signal;
  position: Position;
  /** Where the subject's signals are listed now, by card: the source of each. */
  listings: { card: string; sources: string[] }[];
}

/** Gives a dropped or wrongly merged signal its own card. It counts as one more signal in, and one more queued. */
export const readmit = new Order<Readmission>('readmit');

export const readmitHandler = readmit.handle(({ org, at, body: { signal, position, listings } }, task, from) => {
  if (!task.owns(org)) return;
  const arrival = new Arrival(signal, position, policyOf(task, org));
  const { subject: name, repo } = arrival.identity;
  const id = cardIdOf(org, name);
  const home = homeOf(task, org, name, id);
  const refusal = refusalOf(task, arrival, home, id, at);

  if (!refusal) {
    for (const { card, sources } of listings) {
      const listed = subjectById(task, org, card);
      if (!listed?.card) continue;
      saveSubject(task, leaveRepo({ ...listed, card: withoutSightings(listed.card, sources) }, name));
    }
    task.count(org, SIGNALS_IN, signal.at);
    admit(task, arrival, home.id === id ? home : bareSubject(org, name, id), READMITTED);
    if (home.id !== id) leaveKillsBehind(task, home, arrival);
  }
  const { source, url, title } = signal;
  recordDecision(task, refusal, {
    org,
    reason: 'READMIT',
    at,
    position: from,
    subject: name,
    repo,
    card: refusal ? null : id,
    source,
    url,
    title,
    until: null,
    details: null,
  });
});

/** The card's KILLs were never meant for a subject that was wrongly merged into it, nor for a repo's own cards. */
function leaveKillsBehind(task: Task, home: Subject, { identity: { subject, repo } }: Arrival): void {
  announceDeparture(task, home, subject);
  if (subject !== repo) return;
  const members = membersOf(task, home.org, repo).filter(({ id }) => id !== home.id);
  liftFromAll(task, members, decisionsOf(home));
}

/** A KILL that named this subject or its repo holds. One that named the card it was wrongly merged into does not. */
function refusalOf(task: Task, { identity }: Arrival, home: Subject, id: string, nowMs: number): string | null {
  if (home.id === id && home.card) return `it already has a card of its own, ${id}`;
  const own = killIn(decisionsOf(home).filter(({ named }) => named === identity.subject));
  const alone = bareSubject(home.org, identity.subject, id);
  const isKilled = (own && nowMs < own.until) || killBlocking(task, alone, identity.repo, nowMs);
  return isKilled ? 'it is under a KILL: UNDO that first' : null;
}
