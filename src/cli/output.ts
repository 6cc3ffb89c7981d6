import { once } from 'node:events';
import { FOREVER_MS, iso } from '../runtime/time.js';

export const EXIT = { success: 0, finding: 1, wrongCall: 2 };

/** Control characters could rewrite the screen, and direction marks could reorder a line. */
const UNSAFE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;
/** JSON escapes only the first 32 control characters by itself. */
const UNSAFE_IN_JSON = /[\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

/** Users' text, made fit for one line of a terminal. */
export function safe(text: string): string {
  return text.replace(UNSAFE, (character) => (/\s/.test(character) ? ' ' : '\ufffd'));
}

/** Each argument is one line, whatever it holds. */
export function say(...lines: string[]): void {
  process.stdout.write(`${lines.map(safe).join('\n')}\n`);
}

export function warn(line: string): void {
  process.stderr.write(`${safe(line)}\n`);
}

const LINES_AT_A_TIME = 500;

/** One line for each value. It waits for a slow reader, so that a long list needs little memory. */
export async function printJson(values: readonly unknown[]): Promise<void> {
  for (let first = 0; first < values.length; first += LINES_AT_A_TIME) {
    const lines = values.slice(first, first + LINES_AT_A_TIME).map((value) => JSON.stringify(value));
    const text = lines
      .join('\n')
      .replace(UNSAFE_IN_JSON, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
    if (!process.stdout.write(`${text}\n`)) await once(process.stdout, 'drain');
  }
}

/** An ISO time to the minute, in UTC. */
export function minute(time: string): string {
  return time.slice(0, 16).replace('T', ' ');
}

/** When a block ends. */
export function endOf(until: string | null): string {
  return until === null || until === iso(FOREVER_MS) ? 'undone' : minute(until);
}
