import type { Card, Ruling } from '../events/card.js';
import { fold, wordsOf } from '../identity/words.js';
import { techTagsIn } from './tech-tags.js';

/** Words that say what a reviewer thought, not what the thing was. In a title they mean something else. */
const OPINIONS = new Set(
  `abandoned again all already another any anything app bad because big care dead doesn don done dup dupe duplicate
  enough fit good how icp interested interesting irrelevant isn kill killed like long longer looks low many market more
  much need needed never new noise none not nothing now off old one only other out project quality really relevant repo
  same scope see seen small spam stale still stuff thing things too tool topic use used useful using value very want way
  what who why won work works worth wrong yet`.split(/\s+/),
);

/** A pasted essay must not fill the memory, nor slow a card down. */
const MOST_CLUES = 32;
const LONGEST_TEXT = 500;

/** What a KILL was for: its tags, and the words of its reason. */
export function cluesOfKill({ techStackTags, reason }: Ruling): string[] {
  return cluesIn(techStackTags, reason).filter((clue) => !OPINIONS.has(clue));
}

export function cluesOfCard({ analysis, title }: Pick<Card, 'analysis' | 'title'>): string[] {
  return cluesIn(analysis?.techStackTags ?? [], title);
}

function cluesIn(tags: string[], text: string | null): string[] {
  const start = text?.slice(0, LONGEST_TEXT) ?? '';
  const clues = new Set([...tags.map(fold), ...techTagsIn(start), ...wordsOf(start)]);
  return [...clues].filter((clue) => !/^\d+$/.test(clue)).slice(0, MOST_CLUES);
}
