import { closeSync, fsyncSync, mkdirSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Database, open, type RootDatabase } from 'lmdb';
import { messageOf, UsageError } from '../errors.js';
import type { LogRecord, Offsets, Page, Write } from '../log.js';
import { FORMAT_VERSION, refuseNewerFormat } from '../stamp.js';
import { BATCH_BYTES, decodeBatch, type EncodedBatch, encodeBatches } from './batch.js';

/** A larger batch gets a file of its own: what is read through LMDB's map stays in the reader's resident memory. */
const INLINE_BYTES = 16 * 1024;

interface BatchEntry {
  base: number;
  timestampMs: number;
  /** The batch itself, or the name of its file. */
  body: Uint8Array | string;
}

/** The embedded log on disk. LMDB is the index, the commit point and the lock between processes. */
export class LogFiles {
  private readonly root: RootDatabase;
  /** Keyed by topic and the offset just past the batch. */
  private readonly batches: Database<BatchEntry, [string, number]>;
  /** The format version, each topic's end, and each stage's epoch and settled offsets. */
  private readonly notes: Database<number | Offsets, string>;
  private readonly batchFolder: string;

  constructor(private readonly folder: string) {
    this.batchFolder = join(folder, 'batches');
    try {
      mkdirSync(this.batchFolder, { recursive: true });
      // Without overlapping sync, a commit is on disk before any reader can see it.
      this.root = open({ path: join(folder, 'index.mdb'), overlappingSync: false, maxReaders: 512 });
    } catch (error) {
      throw new UsageError(`cannot open the log in ${folder}: ${messageOf(error)}`);
    }
    this.notes = this.root.openDB({ name: 'notes' });
    const version = this.notes.get('format') as number | undefined;
    if (version === undefined) this.transact(() => this.notes.putSync('format', FORMAT_VERSION));
    else refuseNewerFormat(version, `the log in ${folder}`);
    this.batches = this.root.openDB({ name: 'batches' });
  }

  /** Makes what other processes and threads have committed visible. */
  refresh(): void {
    this.root.resetReadTxn();
  }

  end(topic: string): number {
    return (this.notes.get(`end/${topic}`) as number | undefined) ?? 0;
  }

  settled(stage: string): Offsets {
    return (this.notes.get(`settled/${stage}`) as Offsets | undefined) ?? {};
  }

  read(topic: string, from: number): Page {
    const end = this.end(topic);
    const records: LogRecord[] = [];
    let next = from;
    let size = 0;
    if (from >= end) return { records, next, end };
    for (const { key, value } of this.batches.getRange({ start: [topic, from + 1], end: [topic, end + 1] })) {
      const { base, timestampMs, body } = value;
      const bytes = typeof body === 'string' ? readFileSync(join(this.batchFolder, body)) : Buffer.from(body);
      decodeBatch(bytes, base, timestampMs, from, records);
      next = key[1];
      size += bytes.length;
      if (size >= BATCH_BYTES / 2) break;
    }
    return { records, next, end };
  }

  /** Fences whoever ran the stage before, and gives the epoch that commits must now carry. */
  raiseEpoch(stage: string): number {
    return this.transact(() => {
      const epoch = ((this.notes.get(`epoch/${stage}`) as number | undefined) ?? 0) + 1;
      this.notes.putSync(`epoch/${stage}`, epoch);
      return epoch;
    });
  }

  /** Gives the offset just past each write, or null, with nothing written, if the task has been fenced. */
  append(writes: Write[], task?: { stage: string; epoch: number; settled: Offsets }): number[] | null {
    const encoded = writes.map(({ topic, records }) => ({ topic, batches: encodeBatches(records) }));
    return this.transact(() => {
      if (task && this.notes.get(`epoch/${task.stage}`) !== task.epoch) return null;
      if (task) this.notes.putSync(`settled/${task.stage}`, task.settled);
      const ends = encoded.map(({ topic, batches }) => this.appendBatches(topic, batches));
      if (encoded.some(({ batches }) => batches.some(hasOwnFile))) syncFolder(this.batchFolder);
      return ends;
    });
  }

  close(): Promise<void> {
    return this.root.close();
  }

  private appendBatches(topic: string, batches: EncodedBatch[]): number {
    let base = this.end(topic);
    for (const batch of batches) {
      const file = `${topic}.${base}`;
      // A file that a crash left without its entry is never read.
      if (hasOwnFile(batch)) writeFileSync(join(this.batchFolder, file), batch.bytes, { flush: true });
      const entry = { base, timestampMs: Date.now(), body: hasOwnFile(batch) ? file : batch.bytes };
      base += batch.span;
      this.batches.putSync([topic, base], entry);
    }
    this.notes.putSync(`end/${topic}`, base);
    return base;
  }

  private transact<Result>(work: () => Result): Result {
    try {
      return this.root.transactionSync(work);
    } catch (error) {
      throw new UsageError(`cannot write to the log in ${this.folder}: ${messageOf(error)}`, { cause: error });
    }
  }
}

function hasOwnFile({ bytes }: EncodedBatch): boolean {
  return bytes.length > INLINE_BYTES;
}

function syncFolder(folder: string): void {
  if (process.platform === 'win32') return;
  const fd = openSync(folder, 'r');
  try {
    fsyncSync(fd);
  } finally {
    closeSync(fd);
  }
}
