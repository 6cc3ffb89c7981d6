import { jaccard, wordsOf } from '../identity/words.js';
import type { Task } from '../runtime/stage.js';
import { table } from '../runtime/state/stores.js';
import { decisionsOf, type Subject, subjectKey } from './subjects.js';

/** The other titles that each card has carried, a row each, so that a card does not grow with them. */
export const carriedTitles = table<string>('carried-titles');

export function carryTitle(task: Task, subject: Subject, title: string | null): Subject {
  if (title === null || title === subject.card?.title || title === subject.lastTitle) return subject;
  task.set(carriedTitles, carriedKey(subject, subject.titleCount), title);
  return { ...subject, titleCount: subject.titleCount + 1, lastTitle: title };
}

/** Whether these words are nothing new. A title with no words is like any that a card has carried. */
export function hasCarriedTitleLike(task: Task, subject: Subject, words: string[], maxSimilarity: number): boolean {
  const isLike = (title: string | null | undefined) =>
    typeof title === 'string' && jaccard(words, wordsOf(title)) > maxSimilarity;
  const atHand = [subject.card?.title, subject.lastTitle, ...decisionsOf(subject).map(({ title }) => title)];
  if ((words.length === 0 && subject.card) || atHand.some(isLike)) return true;
  const keys = Array.from({ length: subject.titleCount }, (_, index) => carriedKey(subject, index));
  task.need(carriedTitles, keys);
  return keys.some((key) => isLike(task.get(carriedTitles, key)));
}

function carriedKey({ org, id }: Subject, index: number): string {
  return `${subjectKey(org, id)}\n${index}`;
}
