import type { Ruling } from '../events/card.js';
import { repoOf } from '../identity/subject.js';
import type { Task } from '../runtime/stage.js';
import { putOnBoard } from './outbound.js';
import { standingRuling } from './rulings.js';
import { decisionsOf, killBlocking, membersOf, type Subject, saveSubject, withDecisions } from './subjects.js';

// What a repo's KILL does to the cards that belong to it, and how a decision is taken off a card.

/** The repo that the subject is, or that was merged into its card. */
export function repoBehind({ card, isRepo, subject }: Subject): string | null {
  if (card) return isRepo ? card.repo : null;
  return repoOf(subject) === subject ? subject : null;
}

/** A shared fingerprint can merge a second repo into a card. Its cards are reached by naming it. */
function belongingTo(task: Task, subject: Subject, named: string): Subject[] {
  const repos = new Set([repoBehind(subject), repoOf(named) === named ? named : null]);
  return [...repos]
    .flatMap((repo) => (repo === null ? [] : membersOf(task, subject.org, repo)))
    .filter(({ id }) => id !== subject.id);
}

/** Closes the undecided cards that belong to a killed repo. Gives how many there were. */
export function closeMembers(task: Task, killed: Subject, kill: Ruling): number {
  const open = belongingTo(task, killed, kill.named).filter((member) => !standingRuling(decisionsOf(member)));
  const inherited = { ...kill, isInherited: true };
  for (const member of open) saveSubject(task, withDecisions(member, [...decisionsOf(member), inherited]));
  return open.length;
}

/** Takes these rulings off those of the cards that have any. Gives how many did. */
export function liftFromAll(task: Task, cards: Subject[], rulings: Ruling[]): number {
  const closed = cards.filter((card) => decisionsOf(card).some((each) => isAmong(rulings, each)));
  for (const card of closed) lift(task, card, rulings);
  return closed.length;
}

export function reopenMembers(task: Task, subject: Subject, undone: Ruling): number {
  return undone.isInherited ? 0 : liftFromAll(task, belongingTo(task, subject, undone.named), [undone]);
}

/** A card that was decided before it ever reached board-queue goes there once it is pending. */
export function lift(task: Task, subject: Subject, rulings: Ruling[]): Subject {
  const left = decisionsOf(subject).filter((each) => !isAmong(rulings, each));
  const saved = saveSubject(task, withDecisions(subject, left));
  const { card, isQueued } = saved;
  if (card?.status !== 'pending' || isQueued || killBlocking(task, saved, null, card.at)) return saved;
  putOnBoard(task, card);
  return saveSubject(task, { ...saved, isQueued: true });
}

function isAmong(rulings: Ruling[], { offset }: Ruling): boolean {
  return rulings.some((each) => each.offset === offset);
}
