import { isUtf8 } from 'node:buffer';
import { MAX_EVENT_BYTES } from '../runtime/topic.js';

/** One row of a file, by the line where it starts. A bad row's `text` is whole unless it is over the size limit. */
export type Row = { line: number; value: Record<string, unknown> } | { line: number; error: string; text: string };

/** A row as it was cut from the file. `fault` says why it cannot be parsed. */
export interface RawRow {
  line: number;
  text: string;
  fault: string | null;
}

export const TOO_LARGE = `the row is larger than the limit of ${MAX_EVENT_BYTES / 1024} KiB; shorten its longest field`;
const NOT_UTF8 = 'the row is not UTF-8 text; save the file as UTF-8';
const EXCERPT_CHARS = 1024;

export function rawRow(line: number, bytes: Buffer, start = 0, end = bytes.length): RawRow {
  const text = bytes.toString('utf8', start, end);
  if (end - start > MAX_EVENT_BYTES) return { line, text, fault: TOO_LARGE };
  const isGarbled = text.includes('\uFFFD') && !isUtf8(bytes.subarray(start, end));
  return { line, text, fault: isGarbled ? NOT_UTF8 : null };
}

export function badRow({ line, text }: RawRow, error: string): Row {
  // A copy, because a slice would keep the whole oversized text alive.
  return { line, error, text: error === TOO_LARGE ? Buffer.from(text.slice(0, EXCERPT_CHARS)).toString() : text };
}

/** The pieces of a row that spans chunks. It stops growing just past `maxBytes`, which is enough to refuse the row. */
export class PartialRow {
  private pieces: Buffer[] = [];
  bytes = 0;

  constructor(private readonly maxBytes: number) {}

  add(piece: Buffer): void {
    const kept = piece.subarray(0, this.maxBytes + 2 - this.bytes);
    if (kept.length === 0) return;
    this.pieces.push(kept);
    this.bytes += kept.length;
  }

  take(): Buffer {
    const whole = Buffer.concat(this.pieces);
    this.pieces = [];
    this.bytes = 0;
    return whole;
  }
}
