import { type Numbers, numbersOf } from './numbers.js';
import { siteOf } from './sites.js';
import type { Identity } from './subject.js';
import { fold, type Tokens, tokensOf } from './words.js';

/** All that comparing two titles needs. Few titles ever meet the guards, so what only they ask for waits until then. */
export class Title implements Tokens, Numbers {
  readonly words: string[];
  readonly shortWords: string[];
  #counted: Numbers | undefined;
  #site: string | undefined;

  constructor(
    private readonly folded: string,
    private readonly fullHost: string | null,
    readonly repo: string | null,
  ) {
    ({ words: this.words, shortWords: this.shortWords } = tokensOf(folded));
  }

  get host(): string | null {
    return this.fullHost === null ? null : (this.#site ??= siteOf(this.fullHost));
  }

  get numbers(): string[] {
    return (this.#counted ??= numbersOf(this.folded)).numbers;
  }

  get instalment(): string {
    return (this.#counted ??= numbersOf(this.folded)).instalment;
  }
}

export function titleOf(text: string, { host, repo }: Pick<Identity, 'host' | 'repo'>): Title {
  return new Title(fold(text), host, repo);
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
