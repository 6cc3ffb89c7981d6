import { type Numbers, numbersOf } from './numbers.js';
import { siteOf } from './sites.js';
import type { Identity } from './subject.js';
import { fold, type Tokens, tokensOf } from './words.js';

/** All that comparing two titles needs. Plain JSON. */
export interface Title extends Tokens, Numbers {
  host: string | null;
  repo: string | null;
}

export function titleOf(text: string, identity: Pick<Identity, 'host' | 'repo'>): Title {
  const folded = fold(text);
  const { words, shortWords } = tokensOf(folded);
  const host = identity.host === null ? null : siteOf(identity.host);
  const { numbers, instalment } = numbersOf(folded);
  return { words, shortWords, numbers, instalment, host, repo: identity.repo };
}

/** The guards that keep similar titles of different things apart. */
export function mayMerge(a: Title, b: Title, minWords: number): boolean {
  if (a.words.length < minWords || b.words.length < minWords) return false;
  if (a.repo !== null && b.repo !== null && a.repo !== b.repo) return false;
  if (a.instalment !== b.instalment || !oneHoldsTheOther(a.numbers, b.numbers)) return false;
  return a.host === null || a.host !== b.host || oneHoldsTheOther(termsOf(a), termsOf(b));
}

const sortedTerms = new WeakMap<Title, string[]>();

/** All that can tell two titles on one host apart, sorted. Remembered, as a title may be compared with many. */
export function termsOf(title: Title): readonly string[] {
  let terms = sortedTerms.get(title);
  if (!terms) {
    terms = [...title.words, ...title.shortWords, ...title.numbers].sort();
    sortedTerms.set(title, terms);
  }
  return terms;
}

/** Both lists are sorted. */
function oneHoldsTheOther(a: readonly string[], b: readonly string[]): boolean {
  if (a.length > b.length) return oneHoldsTheOther(b, a);
  let found = 0;
  for (const member of b) if (member === a[found]) found++;
  return found === a.length;
}
