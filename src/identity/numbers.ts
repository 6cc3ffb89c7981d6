const CARDINALS = 'one two three four five six seven eight nine ten eleven twelve'.split(' ');
const ORDINALS = 'first second third fourth fifth sixth seventh eighth ninth tenth'.split(' ');
const ROMAN_UNITS = ['', 'i', 'ii', 'iii', 'iv', 'v', 'vi', 'vii', 'viii', 'ix'];
const ROMANS = ['', 'x', 'xx', 'xxx'].flatMap((tens) => ROMAN_UNITS.map((units) => tens + units)).slice(1);
const HAN_DIGITS = [...'一二三四五六七八九十'];

const SPELLED = new Map(
  [CARDINALS, ORDINALS, ROMANS, HAN_DIGITS].flatMap((names) => names.map((name, i) => [name, `${i + 1}`] as const)),
);

/** After one of these, a single letter counts too: "Part I", "Appendix B". */
const COUNTED = 'part|pt|chapter|volume|vol|book|episode|season|act|phase|appendix|series|war|teil|partie|parte';

const NUMBER = new RegExp(
  [
    // A date, a time or a version is one number, so that the order of its parts counts.
    String.raw`\d{4}-\d\d-\d\d|\d+(?:[.,:]\d+)*`,
    String.raw`\b(?:${COUNTED})\.? ([a-z])\b(?!['’])`,
    String.raw`\b(?:${[...CARDINALS, ...ORDINALS].join('|')}|[ivx]{2,7}|[vx](?![.\d])|i(?= ?(?:[:)\]]|$)))\b`,
  ].join('|'),
  'g',
);
const OTHER_NUMBER = /(?<=第)[〇零一二三四五六七八九十百千]+|(?:(?!\d)\p{Nd})+/gu;
const LETTER_BEYOND_ASCII = /(?![a-z])[\p{sc=Latin}\p{M}]/gu;

/** The numbers in a folded title, each in one spelling, sorted. Repeats stay: "2 of 2" is not part of "1 of 2". */
export function numbersOf(folded: string): string[] {
  const numbers: string[] = [];
  let text = folded;
  if (/[^\0-\x7f]/.test(folded)) {
    for (const found of folded.match(OTHER_NUMBER) ?? []) numbers.push(SPELLED.get(found) ?? found);
    // \b knows only ASCII, and would find the numeral "vi" in "vià".
    text = folded.replace(LETTER_BEYOND_ASCII, '_');
  }
  for (let match = NUMBER.exec(text); match; match = NUMBER.exec(text)) {
    const [found, letter] = match;
    const number = /^\d/.test(found) ? plainDigits(found) : (SPELLED.get(letter ?? found) ?? letter);
    if (number) numbers.push(number);
  }
  return numbers.length > 1 ? numbers.sort() : numbers;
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
