import type * as z from 'zod';
import { DAY_MS } from '../time.js';

/** Rows by key. A row is never changed in place: set a new one. */
export interface Table<Row = unknown> {
  kind: 'table';
  name: string;
  /** Held whole in memory, so it can be listed. For tables that stay small. */
  isResident: boolean;
  /** With one, rows are kept as Avro, which is smaller and quicker. Without, as JSON. */
  definition?: z.ZodObject & z.ZodType<Row>;
  /** Brings a stored row, perhaps an earlier release's, to today's shape. */
  revive(stored: unknown): Row;
}

export function table<Row>(
  name: string,
  options: Partial<Pick<Table<Row>, 'isResident' | 'definition' | 'revive'>> = {},
): Table<Row> {
  return { kind: 'table', name, isResident: false, revive: (stored) => stored as Row, ...options };
}

/** A timeline is cut into segments of this much event time. Stored keys depend on it. */
export const SEGMENT_MS = 7 * DAY_MS;

/** The number of the segment that holds a time. As a small integer, or V8 compiles every step anew when it meets another kind. */
export function segmentOf(ms: number): number {
  return Math.floor(ms / SEGMENT_MS) | 0;
}

/** One segment's entries, behind whatever index suits them. */
export interface Segment<Entry = unknown> {
  /** Roughly the memory that it holds. */
  readonly bytes: number;
  add(entry: Entry): void;
  /** The entries added since the last call, in packs of well under a megabyte. */
  takePacks(): Buffer[];
  /** Takes back one pack. Packs come in the order that they were taken. */
  load(pack: Buffer): void;
}

/**
 * Entries that are only ever added, and only looked for near a time. They are stored as packs, loaded a segment at a
 * time, and forgotten a segment at a time.
 */
export interface Timeline<Entry = unknown, Index extends Segment<Entry> = Segment<Entry>> {
  kind: 'timeline';
  name: string;
  /** The schema of its entries, if they are kept as Avro. */
  definition?: z.ZodObject;
  create(): Index & Segment<Entry>;
}

export type Store = Table | Timeline;

/** A key and its new value, as written to the changelog and then to the local store. Null deletes. */
export interface Change {
  key: string | Buffer;
  value: Buffer | null;
}

/** The local copy of a task's changelog. */
export interface KeyValues {
  get(keys: string[]): Promise<(Buffer | null)[]>;
  scan(prefix: string): Promise<[key: string, value: Buffer][]>;
  /** Atomic, and applied in order. */
  write(changes: Change[]): Promise<void>;
  close(): Promise<void>;
}

/** The local store cannot be read or written. The changelog has all that it held. */
export class StoreFailed extends Error {}

/** Thrown through a step that reads what is not in memory. The step is undone, and run again once that is loaded. */
export const NOT_LOADED = Symbol('not loaded');

export function toJson(value: unknown): Buffer {
  return Buffer.from(JSON.stringify(value));
}

export function fromJson<Value>(bytes: Buffer): Value {
  return JSON.parse(bytes.toString());
}
