import { HOUR_MS, MINUTE_MS, utcDate } from '../../runtime/time.js';
import { clockMs, dayMs } from './calendar.js';
import { refusal } from './refusal.js';

const MAX_CHARS = 100;
export const TIME_FIX = 'write it like 2026-03-24T09:00:00Z';
const MONTHS = 'january february march april may june july august september october november december'.split(' ');
/** Other names, such as CST, IST and BST, stand for several zones. */
const ZONE_HOURS = new Map(
  Object.entries({ est: -5, edt: -4, cdt: -5, mst: -7, mdt: -6, pst: -8, pdt: -7, cet: 1, cest: 2 }),
);

const COMPACT = /^(\d{4})(\d\d)(\d\d)(?:t?(\d\d)(\d\d)(\d\d)?(?!\d)|$)/;
const WEEKDAY = /^(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b\.?,? ?/;
const CLOCK = /(?:^|t|,? (?:at )?)(\d\d?)(?::(\d\d)(?::(\d\d)(?:[.,](\d+))?)?|(?= ?[ap]\.?m\b))(?: ?([ap])\.?m\b\.?)?/;
/** JavaScript, Java and Go follow the offset with the zone's name. */
const NAMED_OFFSET = /(:\d\d(?:\.\d+)? ?(?:z|(?:gmt)?[+-]\d\d:?\d\d))(?: \([a-z ]+\)|\[[\w/+-]+\]| [a-z]{3,5})$/;
const OFFSET = /^(?:z|utc?|gmt)? ?(?:([+-])(\d\d?)(?::?([0-5]\d))?)?$/;

/** A date with or without a time, in any spelling that has one meaning. With no zone it is UTC. */
export function spelledTimeMs(field: string, given: string): number {
  const refuse = (problem: string): never => {
    throw refusal(field, given, problem);
  };
  if (given.length > MAX_CHARS) refuse(`is not a time; ${TIME_FIX}`);
  const text = given
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(WEEKDAY, '')
    .replace(NAMED_OFFSET, '$1')
    .replace(
      COMPACT,
      (_, y, m, d, hour = '00', minute = '00', second = '00') => `${y}-${m}-${d}t${hour}:${minute}:${second}`,
    );
  const clock = CLOCK.exec(text);
  let ms: number;
  if (clock) {
    // The year comes last in `Tue Mar 24 09:00:00 UTC 2026`.
    const [, zone = '', year = ''] = /^(.*?)( \d{4})?$/.exec(text.slice(clock.index + clock[0].length)) ?? [];
    ms = dateMs(text.slice(0, clock.index) + year, refuse) + timeOfDayMs(clock) - zoneMs(zone.trim(), refuse);
  } else ms = dateMs(text, refuse);
  return Number.isNaN(ms) ? refuse(`is not a time; ${TIME_FIX}`) : ms;
}

function dateMs(text: string, refuse: (problem: string) => never): number {
  const parts = text.replace(/(?<=\d)(?:st|nd|rd|th)\b(?: of)?/, '').match(/\d+|[^\d ,./年月日-]+/g) ?? [];
  if (parts.length !== 3) return Number.NaN;
  const [first, second, third] = parts as [string, string, string];
  if (/^\d{4}$/.test(first)) return dayMs(Number(first), monthOf(second), Number(third));
  if (/^\d\d$/.test(third)) refuse(`has a two-digit year, so it is ambiguous; ${TIME_FIX}`);
  if (!/^\d{4}$/.test(third)) return Number.NaN;
  const dayFirst = dayMs(Number(third), monthOf(second), Number(first));
  const monthFirst = dayMs(Number(third), monthOf(first), Number(second));
  if (Number.isNaN(dayFirst)) return monthFirst;
  // Wherever dates are written with dots, the day comes first.
  if (Number.isNaN(monthFirst) || dayFirst === monthFirst || text.includes('.')) return dayFirst;
  return refuse(
    `is ambiguous: the day or the month may come first; write ${utcDate(dayFirst)} or ${utcDate(monthFirst)}`,
  );
}

function monthOf(part: string): number {
  return part.length < 3 ? Number(part) : MONTHS.findIndex((month) => month.startsWith(part)) + 1;
}

function timeOfDayMs([, hours, minute = '0', second = '0', fraction = '', half]: RegExpExecArray): number {
  let hour = Number(hours);
  if (half) hour = hour > 12 ? Number.NaN : (hour % 12) + (half === 'p' ? 12 : 0);
  return clockMs(hour, Number(minute), Number(second)) + Number(fraction.padEnd(3, '0').slice(0, 3));
}

function zoneMs(zone: string, refuse: (problem: string) => never): number {
  const named = ZONE_HOURS.get(zone);
  if (named !== undefined) return named * HOUR_MS;
  const offset = OFFSET.exec(zone);
  if (!offset || Number(offset[2]) > 14)
    return refuse('has no time zone that is known; use Z or an offset such as +01:00');
  const [, sign, hours = '0', minutes = '0'] = offset;
  return (sign === '-' ? -1 : 1) * (Number(hours) * HOUR_MS + Number(minutes) * MINUTE_MS);
}
