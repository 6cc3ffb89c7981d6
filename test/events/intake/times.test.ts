import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readAt, readTime } from '../../../src/events/intake/times.js';
import { FOREVER_MS, HOUR_MS, iso } from '../../../src/runtime/time.js';

const NOW = Date.UTC(2026, 5, 1);
const AFTERNOON = Date.UTC(2026, 2, 24, 15);

it.each([
  '2026-03-24T15:00:00Z',
  ' 2026-03-24t15:00:00.000400z ',
  '2026-03-24T15:00:00',
  '2026-03-24 15:00',
  '2026-03-24 15:00:00 UTC',
  '2026-03-24 15:00:00+00',
  '2026-03-24T20:30:00+05:30',
  '2026-03-24T16:00:00+01:00[Europe/Paris]',
  '2026-03-24 16:00:00 +0100 CET',
  '20260324T150000Z',
  '20260324150000',
  '2026/3/24 15:00',
  '2026年3月24日 15:00',
  '24.03.2026 15:00',
  '24/03/2026 15:00',
  '3/24/2026, 3:00:00\u202fPM',
  '24-Mar-2026 15:00',
  'March 24th, 2026 at 3pm',
  'Tue, 24 Mar 2026 11:00:00 EDT',
  'Tue Mar 24 15:00:00 +0000 2026',
  'Tue Mar 24 2026 08:00:00 GMT-0700 (Pacific Daylight Time)',
  AFTERNOON,
  AFTERNOON / 1000,
  String(AFTERNOON),
  `${AFTERNOON / 1000}.0`,
  new Date(AFTERNOON),
])('reads %j', (value) => {
  expect(readAt(value, NOW)).toBe(AFTERNOON);
});

it.each(['2026-02-01', '01.02.2026', '1 February 2026', 'Feb 1, 2026 12:00 AM', 20260201])(
  'reads the day %j',
  (value) => {
    expect(iso(readAt(value, NOW))).toBe('2026-02-01T00:00:00.000Z');
  },
);

it.each([
  ['01/02/2024', /"01\/02\/2024".*ambiguous.*2024-02-01 or 2024-01-02/],
  ['24/03/26', /two-digit year/],
  ['2026-02-30T00:00:00Z', /not a time/],
  ['2026-03-24T25:00:00Z', /not a time/],
  ['2026-03-24 09:00 IST', /time zone/],
  ['March 2026', /not a time/],
  ['version 2', /not a time/],
  [46105.5, /spreadsheet/],
  [AFTERNOON * 1000, /not a time/],
  [true, /not a time/],
  ['1970-01-20', /too early/],
  [NOW + HOUR_MS + 1, /in the future/],
])('refuses %j', (value, message) => {
  expect(() => readAt(value, NOW)).toThrow(message);
});

it('allows an hour of clock drift', () => {
  expect(readAt(NOW + HOUR_MS, NOW)).toBe(NOW + HOUR_MS);
});

it.each([0, '', 'NULL', '1970-01-01T01:00:00Z', '0001-01-01T00:00:00Z'])('takes %j for an unknown time', (value) => {
  expect(readTime('publishedAt', value)).toBeNull();
});

it('agrees with the calendar on any time', () => {
  const times = fc.oneof(fc.integer({ min: 1e10, max: FOREVER_MS }), fc.integer({ min: -3e13, max: -1e9 }));
  fc.assert(
    fc.property(times, (ms) => {
      expect(readTime('t', iso(ms))).toBe(ms);
      expect(readTime('t', iso(ms).replace('T', ' '))).toBe(ms);
      expect(readTime('t', new Date(ms).toUTCString())).toBe(Math.floor(ms / 1000) * 1000);
    }),
    { seed: 1, numRuns: 2000 },
  );
});
