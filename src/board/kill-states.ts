import { kills } from '../../topology/topics.js';
import { cardIdOf } from '../identity/subject.js';
import type { Task } from '../runtime/stage.js';
import { table } from '../runtime/state/stores.js';
import { repoBehind } from './members.js';
import { killIn } from './rulings.js';
import { decisionsOf, type Subject, subjectById, subjectKey } from './subjects.js';

// Triage tells the stages without cards which subjects are killed. They know a subject only by name.

export interface Announcement {
  /** Every name that the subject has been announced under. Each must hear of every later change. */
  names: string[];
  asOfOffset: number;
}

export const announcements = table<Announcement>('announcements');

export function announceKill(task: Task, subject: Subject, named: string, asOfOffset: number): void {
  const { org, id } = subject;
  const standing = killIn(decisionsOf(subject));
  const kill = standing && { ...standing, killedAt: standing.at, card: subject.card ? id : null };
  const key = subjectKey(org, id);
  const earlier = task.get(announcements, key)?.names ?? [];
  // A readmitted subject is no longer this card's.
  const names = [...new Set([subject.subject, named, repoBehind(subject) ?? named, ...earlier])].filter(
    (name) => name === subject.subject || subjectById(task, org, cardIdOf(org, name))?.id === id,
  );
  task.set(announcements, key, { names, asOfOffset });
  for (const name of names)
    task.emit(kills, { org, subject: name, isAlias: name !== subject.subject, asOfOffset, kill });
}

/** A subject that leaves a card leaves the card's KILL behind. */
export function announceDeparture(task: Task, { org, id }: Subject, name: string): void {
  const last = task.get(announcements, subjectKey(org, id));
  if (last?.names.includes(name))
    task.emit(kills, { org, subject: name, isAlias: false, asOfOffset: last.asOfOffset, kill: null });
}
