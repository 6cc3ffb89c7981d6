import { isAscii } from './words.js';

const CARDINALS = 'one two three four five six seven eight nine ten eleven twelve'.split(' ');
const ORDINALS = 'first second third fourth fifth sixth seventh eighth ninth tenth'.split(' ');
const ROMAN_UNITS = ['', 'i', 'ii', 'iii', 'iv', 'v', 'vi', 'vii', 'viii', 'ix'];
const ROMANS = ['', 'x', 'xx', 'xxx'].flatMap((tens) => ROMAN_UNITS.map((units) => tens + units)).slice(1);
const HAN_DIGITS = [...'一二三四五六七八九十'];

const SPELLED = new Map(
  [CARDINALS, ORDINALS, ROMANS, HAN_DIGITS].flatMap((names) => names.map((name, i) => [name, `${i + 1}`] as const)),
);

/** Words that number the instalments of a series. */
const INSTALMENT =
  'part|pt|chapter|volume|vol|episode|ep|season|lesson|day|week|appendix|teil|partie|parte|часть|частина|глава';
// A date, a time or a version is one number, so that the order of its parts counts.
const DIGITS = String.raw`\d{4}-\d\d-\d\d|\d+(?:[.,:]\d+)*`;
const NAMES = `${[...CARDINALS, ...ORDINALS].join('|')}|[ivx]{2,7}`;

const NUMBER = new RegExp(
  [
    // After such a word, any single letter counts: "Part I", "Appendix B".
    String.raw`(?<![a-z_])(?:${INSTALMENT})(?:[.:]? ?#?(${DIGITS})|\.? (${NAMES}|[b-z]|a(?! [a-z]))\b(?!['’]))`,
    DIGITS,
    String.raw`\b(?:${NAMES}|[vx](?![.\d])|i(?= ?(?:[:)\]]|$)))\b`,
  ].join('|'),
  'g',
);
const OTHER_NUMBER = /(?<=第)[〇零一二三四五六七八九十百千]+|(?:(?!\d)\p{Nd})+/gu;
const LETTER_BEYOND_ASCII = /(?![a-z])[\p{sc=Latin}\p{M}]/gu;

export interface Numbers {
  /** Each in one spelling, sorted. Repeats stay: "2 of 2" is not part of "1 of 2". */
  numbers: string[];
  /** Which of a series the title is. Empty for the first, which often carries no number. */
  instalment: string;
}

export function numbersOf(folded: string): Numbers {
  const numbers: string[] = [];
  let instalment = '';
  let text = folded;
  if (!isAscii(folded)) {
    for (const found of folded.match(OTHER_NUMBER) ?? []) numbers.push(SPELLED.get(found) ?? found);
    // \b knows only ASCII, and would find the numeral "vi" in "vià".
    text = folded.replace(LETTER_BEYOND_ASCII, '_');
  }
  for (let match = NUMBER.exec(text); match; match = NUMBER.exec(text)) {
    const counted = match[1] ?? match[2];
    const found = counted ?? match[0];
    const number = /^\d/.test(found) ? plainDigits(found) : (SPELLED.get(found) ?? counted);
    if (number === undefined) continue;
    numbers.push(number);
    if (counted && number !== '1') instalment += `#${number}`;
  }
  return { numbers: numbers.length > 1 ? numbers.sort() : numbers, instalment };
}

/** "1,000" is "1000", "07" is "7" and "2.0" is "2"; but "1.50" is not "1.5", which is another version. */
function plainDigits(digits: string): string {
  const parts = digits
    .replace(/,(?=\d{3}(?!\d))/g, '')
    .replace(/^0+(?=\d)/, '')
    .split(/[.,]/);
  while (parts.length > 1 && parts.at(-1) === '0') parts.pop();
  return parts.join('.');
}
