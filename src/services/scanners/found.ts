import { readSignal, type UserEvent } from '../../events/intake/index.js';
import { BadEvent } from '../../runtime/errors.js';
import type { Found } from '../../sources/scan.js';
import type { Item } from './scanner.js';

const LONGEST_TITLE = 500;
const LONGEST_CONTENT = 8000;
const LONGEST_REJECTED = 16_000;

export function foundOf(item: Item, org: string, source: string, at: number): Found {
  const title = item.title?.slice(0, LONGEST_TITLE);
  const row = { ...item, source, title, content: item.content?.slice(0, LONGEST_CONTENT) };
  return accepted(null, row, () => ({ kind: 'signal', event: readSignal(row, at, org) }));
}

export function accepted(line: number | null, row: unknown, read: () => UserEvent): Found {
  try {
    return read();
  } catch (error) {
    if (error instanceof BadEvent) return rejected(line, error.message, JSON.stringify(row));
    throw error;
  }
}

export function rejected(line: number | null, cause: string, text: string): Found {
  return { kind: 'bad', line, cause, text: text.slice(0, LONGEST_REJECTED) };
}
