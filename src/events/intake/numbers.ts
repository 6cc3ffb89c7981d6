import { refusal } from './refusal.js';
import { isPlaceholder } from './values.js';

const PLAIN = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const COMMA_THOUSANDS = /^[+-]?[1-9]\d{0,2}(?:(?:,\d{2})*|(?:,\d{3})*),\d{3}(?:\.\d+)?$/;
const OTHER_THOUSANDS = /^[+-]?[1-9]\d{0,2}([.\s'’])\d{3}(?:\1\d{3})*(?:[.,]\d+)?$/;
const COMMA_EITHER_WAY = /^[+-]?[1-9]\d{0,2},\d{3}$/;
const MAX_CHARS = 64;

/** A number, also as spreadsheets show one: `0,8`, `80%`, `$1,200`, `1 234,5`. */
export function readNumber(field: string, value: unknown): number | null {
  // Adding 0 turns -0, which JSON cannot carry, into 0.
  if (typeof value === 'number' && Number.isFinite(value)) return value + 0;
  if (value === null || value === undefined) return null;
  let number = Number.NaN;
  if (typeof value === 'string') {
    const text = value.trim();
    if (isPlaceholder(text)) return null;
    if (text.length <= MAX_CHARS) number = spelled(field, text.normalize('NFKC'));
  }
  if (!Number.isFinite(number)) throw refusal(field, value, 'is not a number; write it like 0.8 or 1200');
  return number + 0;
}

export function readScore(field: string, value: unknown): number | null {
  const score = readNumber(field, value);
  if (score === null || (score >= 0 && score <= 1)) return score;
  throw refusal(field, value, 'is not from 0 to 1; write it like 0.8 or 80%');
}

function spelled(field: string, text: string): number {
  let digits = text.replace('−', '-').replace(/\s*\p{Sc}\s*|\s*%$/u, '');
  if (COMMA_EITHER_WAY.test(digits) && !/^-?[$£¥]/.test(text)) {
    const [thousands, decimal] = [digits.replace(',', ''), digits.replace(',', '.')];
    throw refusal(field, text, `is ambiguous; write ${thousands} or ${decimal}`);
  }
  if (COMMA_THOUSANDS.test(digits)) digits = digits.replaceAll(',', '');
  else if (!PLAIN.test(digits)) {
    const separator = OTHER_THOUSANDS.exec(digits)?.[1];
    digits = (separator ? digits.replaceAll(separator, '') : digits).replace(',', '.');
  }
  if (!PLAIN.test(digits)) return Number.NaN;
  // Moving the exponent is exact, where dividing by 100 is not.
  return Number(text.endsWith('%') ? `${digits}e-2` : digits);
}
