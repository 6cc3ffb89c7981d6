import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from '../../runtime/time.js';

const MONTH_DAYS = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
const DAYS_BEFORE_MONTH = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334];
const DAYS_FROM_YEAR_1_TO_1970 = 719_162;

/** The start of a UTC day, or NaN if there is no such day. `Date.UTC` would roll 30 February over into March. */
export function dayMs(year: number, month: number, day: number): number {
  const leap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0) ? 1 : 0;
  const monthDays = (MONTH_DAYS[month - 1] ?? 0) + (month === 2 ? leap : 0);
  if (!(year >= 1 && day >= 1 && day <= monthDays)) return Number.NaN;
  const past = year - 1;
  const daysBeforeYear = past * 365 + (past >> 2) - ((past / 100) | 0) + ((past / 400) | 0);
  const dayOfYear = (DAYS_BEFORE_MONTH[month - 1] as number) + (month > 2 ? leap : 0) + day - 1;
  return (daysBeforeYear + dayOfYear - DAYS_FROM_YEAR_1_TO_1970) * DAY_MS;
}

/** The time since midnight, or NaN if no clock shows it. */
export function clockMs(hour: number, minute: number, second: number): number {
  return hour < 24 && minute < 60 && second <= 60
    ? hour * HOUR_MS + minute * MINUTE_MS + second * SECOND_MS
    : Number.NaN;
}

const ISO_UTC = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d{3})?Z$/;

/** The usual spelling, `2026-03-24T09:00:00Z` with or without milliseconds, read quickly. NaN for any other. */
export function isoUtcMs(text: string): number {
  if (!ISO_UTC.test(text)) return Number.NaN;
  return (
    dayMs(pair(text, 0) * 100 + pair(text, 2), pair(text, 5), pair(text, 8)) +
    clockMs(pair(text, 11), pair(text, 14), pair(text, 17)) +
    (text.length === 20 ? 0 : pair(text, 20) * 10 + text.charCodeAt(22) - 48)
  );
}

function pair(text: string, at: number): number {
  return (text.charCodeAt(at) - 48) * 10 + text.charCodeAt(at + 1) - 48;
}
