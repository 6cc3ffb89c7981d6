import { startOf } from '../../identity/excerpt.js';
import { BadEvent } from '../../runtime/errors.js';

const SHOWN_CHARS = 80;

/** Such as: `at is "soon", which is not a time; write it as 2026-03-24T09:00:00Z`. */
export function refusal(field: string, value: unknown, problem: string): BadEvent {
  return new BadEvent(`${field} is ${shown(value)}, which ${problem}`);
}

export function missing(field: string, fix: string): never {
  throw new BadEvent(`${field} is missing; ${fix}`);
}

/** A value as a message quotes it: short, and with nothing that a terminal would act on. */
export function shown(value: unknown): string {
  if (Array.isArray(value)) return 'a list';
  if (typeof value === 'object' && value !== null) return 'an object';
  if (typeof value !== 'string') return String(value);
  const quoted = JSON.stringify(value.length > SHOWN_CHARS ? `${startOf(value, SHOWN_CHARS)}…` : value);
  return quoted.replace(/[\p{Cc}\p{Bidi_C}]/gu, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
