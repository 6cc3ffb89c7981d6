import * as z from 'zod';
import { cards } from '../../topology/topics.js';
import { Card, Ruling } from '../events/card.js';
import { Match } from '../events/verdict.js';
import { cardIdOf, type Identity } from '../identity/subject.js';
import { record } from '../runtime/schema/fields.js';
import type { Task } from '../runtime/stage.js';
import { table } from '../runtime/state/stores.js';
import { tellDeliveries } from './outbound.js';
import { type KillRuling, killIn, statusUnder } from './rulings.js';

export const Subject = record('Subject', 'All that triage knows of one subject.', {
  org: z.string(),
  id: z.string(),
  subject: z.string(),
  card: Card.nullable(),
  decisions: z.array(Ruling).describe('Those made while there is no card. A card holds its own.'),
  mergedInto: z.string().nullable().describe('The id of the subject whose card this one was merged into.'),
  isRepo: z.boolean().describe("The card's repo is one of its own subjects, not just what it belongs to."),
  repoFrom: z.string().nullable().describe("The merged subject that the card's repo came with, if one did."),
  isAwaitingAnalysis: z.boolean(),
  isQueued: z.boolean().describe('It has been written to board-queue since it was last opened.'),
  openings: z.array(Match).describe('The signals that opened it before the one that it shows now, latest first.'),
  titleCount: z.int().describe('How many other titles it has carried.'),
  lastTitle: z.string().nullable().describe('The latest of those.'),
});
export type Subject = z.output<typeof Subject>;

export const subjects = table<Subject>('subjects', { definition: Subject });
/** The ids of the cards that belong to a repo: a count under the repo's key, and a row for each. */
const memberCounts = table<number>('member-counts');
const members = table<string>('members');
export const subjectStores = [subjects, memberCounts, members];

export function subjectKey(org: string, id: string): string {
  return `${org}\n${id}`;
}

export function bareSubject(org: string, subject: string, id: string): Subject {
  return {
    org,
    id,
    subject,
    card: null,
    decisions: [],
    mergedInto: null,
    isRepo: false,
    repoFrom: null,
    isAwaitingAnalysis: false,
    isQueued: false,
    openings: [],
    titleCount: 0,
    lastTitle: null,
  };
}

/** The subject with that id, or the one that it was merged into. Only a subject with no card is ever merged. */
export function subjectById(task: Task, org: string, id: string): Subject | undefined {
  const subject = task.get(subjects, subjectKey(org, id));
  return subject?.mergedInto ? task.get(subjects, subjectKey(org, subject.mergedInto)) : subject;
}

export function homeOf(task: Task, org: string, subject: string, id = cardIdOf(org, subject)): Subject {
  return subjectById(task, org, id) ?? bareSubject(org, subject, id);
}

export function decisionsOf({ card, decisions }: Subject): Ruling[] {
  return card ? card.decisions : decisions;
}

export function withDecisions(subject: Subject, decisions: Ruling[]): Subject {
  return subject.card ? { ...subject, card: { ...subject.card, decisions } } : { ...subject, decisions };
}

/** Stores the subject, with its card's status brought up to date, and publishes the card. */
export function saveSubject<Saved extends Subject>(task: Task, subject: Saved): Saved {
  const { card } = subject;
  const status = card && statusUnder(card.decisions, subject.isAwaitingAnalysis);
  const saved = card && status !== card.status ? { ...subject, card: { ...card, status } } : subject;
  task.set(subjects, subjectKey(saved.org, saved.id), saved);
  if (saved.card) task.emit(cards, saved.card);
  if (saved.card && saved.isQueued) tellDeliveries(task, saved.card, false);
  return saved;
}

export function mergeInto(task: Task, subject: Subject, target: Subject): void {
  saveSubject(task, { ...subject, mergedInto: target.id });
}

/** A card belongs to the first repo that any of its subjects belongs to. */
export function joinRepo(task: Task, subject: Subject, identity: Identity): Subject {
  const { org, id, card } = subject;
  const { repo } = identity;
  if (!card || repo === null || (card.repo ?? repo) !== repo) return subject;
  const isRepo = identity.subject === repo;
  if (card.repo !== null && (subject.isRepo || !isRepo)) return subject;
  if (card.repo === null && !isRepo) {
    const key = subjectKey(org, repo);
    const count = task.get(memberCounts, key) ?? 0;
    task.set(members, `${key}\n${count}`, id);
    task.set(memberCounts, key, count + 1);
  }
  const repoFrom = card.repo === null && identity.subject !== subject.subject ? identity.subject : subject.repoFrom;
  return { ...subject, isRepo: subject.isRepo || isRepo, repoFrom, card: { ...card, repo } };
}

/** A subject that leaves a card takes with it the repo that it brought. */
export function leaveRepo(subject: Subject, leaver: string): Subject {
  const { card, isRepo, repoFrom } = subject;
  if (card && repoFrom === leaver) return { ...subject, isRepo: false, repoFrom: null, card: { ...card, repo: null } };
  return { ...subject, isRepo: isRepo && card?.repo !== leaver };
}

/** The rows that judging a signal of this repo will read, beside its own subject's. */
export function repoRows(org: string, repo: string) {
  return [
    { table: subjects, key: subjectKey(org, cardIdOf(org, repo)) },
    { table: memberCounts, key: subjectKey(org, repo) },
  ];
}

/** The cards that belong to a repo, apart from its own. */
export function membersOf(task: Task, org: string, repo: string): Subject[] {
  const key = subjectKey(org, repo);
  const keys = Array.from({ length: task.get(memberCounts, key) ?? 0 }, (_, index) => `${key}\n${index}`);
  task.need(members, keys);
  const subjectKeys = [...new Set(keys.map((each) => subjectKey(org, task.get(members, each) as string)))];
  task.need(subjects, subjectKeys);
  return subjectKeys
    .flatMap((each) => task.get(subjects, each) ?? [])
    .filter(({ card, isRepo }) => card?.repo === repo && !isRepo);
}

/** The KILL that blocks a subject at that time: its own, that of its card's repo, or that of the signal's `repo`. */
export function killBlocking(task: Task, subject: Subject, repo: string | null, at: number): KillRuling | null {
  const blocking = (decided: Subject) => {
    const kill = killIn(decisionsOf(decided));
    return kill && at < kill.until ? kill : null;
  };
  const ofRepo = (name: string | null) =>
    name === null || name === subject.subject ? null : blocking(homeOf(task, subject.org, name));
  return blocking(subject) ?? ofRepo(subject.card?.repo ?? null) ?? ofRepo(repo);
}
