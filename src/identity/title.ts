import { numbersOf } from './numbers.js';
import { siteOf } from './sites.js';
import type { Identity } from './subject.js';
import { fold, tokensOf } from './words.js';

/** All that comparing two titles needs. Plain JSON. */
export interface Title {
  words: string[];
  /** No part of similarity, but they tell "… in Go" from "… in C" on one host. */
  shortWords: string[];
  /** Sorted, with repeats. */
  numbers: string[];
  host: string | null;
  repo: string | null;
}

export function titleOf(text: string, identity: Identity): Title {
  const folded = fold(text);
  const { words, shortWords } = tokensOf(folded);
  const host = identity.host === null ? null : siteOf(identity.host);
  return { words, shortWords, numbers: numbersOf(folded), host, repo: identity.repo };
}

/** The guards that keep similar titles of different things apart. */
export function mayMerge(a: Title, b: Title, minWords: number): boolean {
  if (a.words.length < minWords || b.words.length < minWords) return false;
  if (a.repo !== null && b.repo !== null && a.repo !== b.repo) return false;
  if (!oneHoldsTheOther(a.numbers, b.numbers)) return false;
  return a.host === null || a.host !== b.host || oneHoldsTheOther(termsOf(a), termsOf(b));
}

/** Words long and short, sorted. */
export function termsOf(title: Title): string[] {
  return [...title.words, ...title.shortWords].sort();
}

/** Both lists are sorted. */
function oneHoldsTheOther(a: readonly string[], b: readonly string[]): boolean {
  if (a.length > b.length) return oneHoldsTheOther(b, a);
  let found = 0;
  for (const member of b) if (member === a[found]) found++;
  return found === a.length;
}
