import { DAY_MS, FOREVER_MS, HOUR_MS, SECOND_MS } from '../../runtime/time.js';
import { dayMs, isoUtcMs } from './calendar.js';
import { refusal } from './refusal.js';
import { spelledTimeMs, TIME_FIX } from './spelled-time.js';
import { isPlaceholder } from './values.js';

/**
 * Epoch numbers of ten digits are seconds (2001 to 2286), and longer ones milliseconds. So no time is ever stored as a
 * smaller number, which would be misread on its way back from the log: those all lie in early 1970.
 */
const MIN_SECONDS = 1e9;
const MIN_MS = 1e10;
const YEAR_1_MS = dayMs(1, 1, 1);

/** When an event happened: `nowMs` if it does not say. */
export function readAt(value: unknown, nowMs: number): number {
  const at = timeMs('at', value);
  if (at === 0) return nowMs;
  if (at < MIN_MS) throw refusal('at', value, 'is too early to be real; give the true time, or leave it empty');
  if (at > nowMs + HOUR_MS) {
    throw refusal('at', value, 'is more than an hour in the future; check its time zone and the clock');
  }
  return at;
}

/** A time that may be unknown. Programs write an unknown time as the start of 1970 or of the year 1. */
export function readTime(field: string, value: unknown): number | null {
  const ms = timeMs(field, value);
  return (ms > -DAY_MS && ms < MIN_MS) || ms <= YEAR_1_MS ? null : ms;
}

/** 0 if absent. */
function timeMs(field: string, value: unknown): number {
  if (value === undefined || value === null) return 0;
  let ms = Number.NaN;
  if (typeof value === 'string') {
    ms = isoUtcMs(value);
    if (Number.isNaN(ms)) ms = textMs(field, value.trim());
  } else if (typeof value === 'number') ms = numberMs(field, value);
  else if (value instanceof Date) ms = value.getTime();
  if (Math.abs(ms) <= FOREVER_MS) return ms;
  throw refusal(field, value, `is not a time; ${TIME_FIX}`);
}

function textMs(field: string, text: string): number {
  if (isPlaceholder(text)) return 0;
  const isNumber = /^\d+(?:\.\d+)?$/.test(text) && !/^(?:19|20)\d{6}(?:\d{6})?$/.test(text);
  return isNumber ? numberMs(field, Number(text)) : spelledTimeMs(field, text);
}

function numberMs(field: string, number: number): number {
  if (number >= MIN_MS || number <= 0) return Math.round(number);
  if (number >= MIN_SECONDS) return Math.round(number * SECOND_MS);
  if (Number.isInteger(number) && number >= 19_000_101 && number < 21_000_000)
    return spelledTimeMs(field, String(number));
  const cause = number < 100_000 ? "may be a spreadsheet's day number" : 'is not epoch seconds or milliseconds';
  throw refusal(field, number, `${cause}; ${TIME_FIX}`);
}
