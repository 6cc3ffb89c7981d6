export const SECOND_MS = 1000;
export const MINUTE_MS = 60 * SECOND_MS;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

/** The end of something that never ends: the last millisecond of the year 9999. */
export const FOREVER_MS = 253_402_300_799_999;

export function iso(ms: number): string {
  return new Date(ms).toISOString();
}

/** Such as `2026-03-24`. */
export function utcDate(ms: number): string {
  return iso(ms).slice(0, 10);
}

/** In event time. */
export interface Span {
  sinceMs?: number;
  /** Exclusive. */
  untilMs?: number;
}
