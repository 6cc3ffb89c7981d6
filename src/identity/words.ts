const STOP_WORDS = new Set(
  `the and for with from that this are was were been has have had its into onto about but than then
  you your our their his her they them these those will would can could does did via also just`.split(/\s+/),
);

/** Too short to be words, and too common to tell two titles apart. The single letters are what apostrophes leave. */
const SHORT_STOP_WORDS = new Set(
  'a an as at be by do hn i if in is it ll m my of on or re s so t to ve vs we'.split(' '),
);

const ASCII_TOKEN = /[a-z]\+\+|[a-z]#(?![a-z\d])|[a-z\d]+/g;

/** Scripts written without spaces. Script extensions take in the long vowel mark, and punctuation, hence the lookahead. */
const UNSPACED = String.raw`(?=[\p{L}\p{N}])[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]`;
const SPACED = String.raw`(?!${UNSPACED})[\p{L}\p{N}]\p{M}*`;
const TOKEN = new RegExp(String.raw`((?:${UNSPACED}\p{M}*)+)|[a-z]\+\+|[a-z]#(?![a-z\d])|(?:${SPACED})+`, 'gu');
const CHARACTER = /\P{M}\p{M}*/gu;
const HANGUL = /\p{sc=Hangul}/u;

export function isAscii(text: string): boolean {
  return !/[^\0-\x7f]/.test(text);
}

/** NFKC and case folding, without invisible characters. Folding twice changes nothing. */
export function fold(text: string): string {
  if (isAscii(text)) return text.toLowerCase();
  const visible = text.replace(/\p{Default_Ignorable_Code_Point}/gu, '').replaceAll('™', ' ');
  // JavaScript has no case folding; a trip through upper case is what turns ß into ss.
  const lower = normalize(visible).toLowerCase().toUpperCase().toLowerCase();
  return normalize(lower.replaceAll('ς', 'σ').replace(/i\u0307+/g, 'i'));
}

/** No language piles up this many combining marks, and normalising a pile takes quadratic time. */
const PILE_OF_MARKS = /[\p{M}\p{Grapheme_Extend}]{31,}/gu;

function normalize(text: string): string {
  return text.replace(PILE_OF_MARKS, '').normalize('NFKC');
}

export interface Tokens {
  words: string[];
  /** Names too short to be words, such as "go" and "c#": no part of similarity, but they tell titles apart. */
  shortWords: string[];
}

/** The distinct tokens of a folded text, in order of appearance. */
export function tokensOf(folded: string): Tokens {
  const words: string[] = [];
  const shortWords: string[] = [];
  const keep = (token: string, isWord: boolean) => {
    if (isWord) {
      if (!STOP_WORDS.has(token)) words.push(token);
    } else if (!SHORT_STOP_WORDS.has(token) && !/\d/.test(token)) shortWords.push(token);
  };

  if (isAscii(folded)) {
    for (const token of folded.match(ASCII_TOKEN) ?? []) keep(token, token.length >= 3);
  } else {
    for (const [token, unspaced] of folded.matchAll(TOKEN)) {
      // A Korean character is a syllable of two or three letters, and most nouns have two.
      if (!unspaced) keep(token, [...token].length >= (HANGUL.test(token) ? 2 : 3));
      else {
        const characters = unspaced.match(CHARACTER) ?? [];
        if (characters.length === 1) keep(unspaced, false);
        for (let i = 1; i < characters.length; i++) keep(`${characters[i - 1]}${characters[i]}`, true);
      }
    }
  }
  return { words: distinct(words), shortWords: distinct(shortWords) };
}

/** The distinct words of a title, in order of appearance. */
export function wordsOf(title: string): string[] {
  return tokensOf(fold(title)).words;
}

/** Shared words over all words, for lists without repeats; 0 if either is empty. */
export function jaccard(a: readonly string[], b: readonly string[]): number {
  const inB = new Set(b);
  return jaccardOfCounts(a.filter((word) => inB.has(word)).length, a.length, b.length);
}

export function jaccardOfCounts(shared: number, sizeA: number, sizeB: number): number {
  return shared === 0 ? 0 : shared / (sizeA + sizeB - shared);
}

function distinct(tokens: string[]): string[] {
  // Most titles are short and repeat nothing, and looking is cheaper than a Set.
  const isDistinct = tokens.length <= 24 && tokens.every((token, i) => tokens.indexOf(token) === i);
  // A copy, since a list that was pushed to has room for seventeen, and titles are kept for weeks.
  return isDistinct ? tokens.slice() : [...new Set(tokens)];
}
