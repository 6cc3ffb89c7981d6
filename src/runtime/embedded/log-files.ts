import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, storageError, UsageError } from '../errors.js';
import type { Database, RootDatabase } from '../lmdb-file.js';
import { openLmdb, shareOnDisk } from '../lmdb-file.js';
import type { LogRecord, Offsets, Page, Write } from '../log.js';
import { FORMAT_VERSION, refuseNewerFormat } from '../stamp.js';
import { BATCH_BYTES, decodeBatch, type EncodedBatch, encodeBatches } from './batch.js';
import { type BatchFile, BatchFiles, syncPath } from './batch-files.js';

export const INDEX_FILE = 'index.mdb';
export const BATCH_FOLDER = 'batches';

/** A larger batch gets a file of its own: what is read through LMDB's map stays in the reader's resident memory. */
const INLINE_BYTES = 16 * 1024;
/** A sound file may lack its last few pages, if they were freed before they were ever written. */
const LEAST_SHARE_ON_DISK = 0.5;

interface BatchEntry {
  base: number;
  timestampMs: number;
  size: number;
  body: Uint8Array | BatchFile;
}

/** The records from `base` up to but not including `end`, less any that were compacted away. */
export interface Batch extends BatchEntry {
  end: number;
}

/** Where a log has gone. It takes no more writes. */
export interface Seal {
  /** The id of the new log. */
  id: string;
  to: string;
  isDone: boolean;
}

/** The embedded log on disk. LMDB is the index, the commit point and the lock between processes. */
export class LogFiles {
  readonly batchFiles: BatchFiles;
  private readonly root: RootDatabase;
  /** Keyed by topic and the offset just past the batch. */
  private readonly batches: Database<BatchEntry, [string, number]>;
  /** The format version, each topic's end and size, each stage's epoch and settled offsets, and the state of upkeep. */
  private readonly notes: Database<unknown, string>;

  constructor(readonly folder: string) {
    this.batchFiles = new BatchFiles(join(folder, BATCH_FOLDER));
    let root: RootDatabase | undefined;
    try {
      mkdirSync(this.batchFiles.folder, { recursive: true });
      const hasBatches = !this.batchFiles.isEmpty();
      this.root = root = openLmdb(join(folder, INDEX_FILE));
      if (shareOnDisk(root, join(folder, INDEX_FILE)) < LEAST_SHARE_ON_DISK)
        throw this.damage('its index is cut short');
      this.notes = root.openDB({ name: 'notes' });
      const version = this.note<number>('format');
      // To start afresh would be to sweep those batches away as strays.
      if (version === undefined && hasBatches) throw this.damage('its index is gone');
      if (version === undefined) this.setNote('format', FORMAT_VERSION);
      else refuseNewerFormat(version, `the log in ${folder}`);
      this.batches = root.openDB({ name: 'batches' });
    } catch (error) {
      void root?.close();
      throw messageOf(error).startsWith('MDB_') ? this.damage(error) : storageError(`open the log in ${folder}`, error);
    }
  }

  /** Makes what other processes and threads have committed visible. */
  refresh(): void {
    this.root.resetReadTxn();
  }

  note<Value>(name: string): Value | undefined {
    return this.notes.get(name) as Value | undefined;
  }

  setNote(name: string, value: unknown): void {
    this.transact(() => (value === undefined ? this.notes.removeSync(name) : this.notes.putSync(name, value)));
  }

  end(topic: string): number {
    return this.note(`end/${topic}`) ?? 0;
  }

  /** The size of the batches that the topic holds now. */
  bytes(topic: string): number {
    return this.note(`bytes/${topic}`) ?? 0;
  }

  settled(stage: string): Offsets {
    return this.note(`settled/${stage}`) ?? {};
  }

  refuseIfSealed(): void {
    const seal = this.note<Seal>('seal');
    if (!seal) return;
    const state = seal.isDone
      ? `has moved to Kafka: add ${seal.to}`
      : `is part of the way to Kafka: finish with sluice migrate ${seal.to}`;
    throw new UsageError(`the log in ${this.folder} ${state}`);
  }

  read(topic: string, from: number): Page {
    for (let failure: string | undefined; ; this.refresh()) {
      try {
        return this.readPage(topic, from);
      } catch (error) {
        // Upkeep in another process may have just replaced a file. Then a newer index names another.
        if (messageOf(error) === failure) throw this.damage(error);
        failure = messageOf(error);
      }
    }
  }

  /** About a page of batches, from the one that holds the offset, or else the next. */
  batchesFrom(topic: string, from: number): Batch[] {
    const found: Batch[] = [];
    let size = 0;
    for (const { key, value } of this.batches.getRange({ start: [topic, from + 1], end: [topic, Infinity] })) {
      found.push({ ...value, end: key[1] });
      size += value.size;
      if (size >= BATCH_BYTES / 2) break;
    }
    return found;
  }

  batchCount(topic: string, from: number): number {
    return this.batches.getKeysCount({ start: [topic, from + 1], end: [topic, Infinity] });
  }

  recordsOf(batches: Batch[], from = 0): LogRecord[] {
    const records: LogRecord[] = [];
    for (const { base, timestampMs, body } of batches)
      decodeBatch('name' in body ? this.batchFiles.read(body) : Buffer.from(body), base, timestampMs, from, records);
    return records;
  }

  /** The file of the batch that holds the offset, if it has one. */
  fileAt(topic: string, offset: number): string | null {
    const [first] = this.batches.getRange({ start: [topic, offset + 1], end: [topic, Infinity], limit: 1 });
    return first && 'name' in first.value.body ? first.value.body.name : null;
  }

  *namedFiles(): Generator<BatchFile> {
    for (const { value } of this.batches.getRange()) if ('name' in value.body) yield value.body;
  }

  /** Fences whoever ran the stage before, and gives the epoch that commits must now carry. */
  raiseEpoch(stage: string): number {
    return this.transact(() => {
      const epoch = (this.note<number>(`epoch/${stage}`) ?? 0) + 1;
      this.notes.putSync(`epoch/${stage}`, epoch);
      return epoch;
    });
  }

  /** Gives the offset just past each write, or null, with nothing written, if the task has been fenced. */
  append(writes: Write[], task?: { stage: string; epoch: number; settled: Offsets }): number[] | null {
    const encoded = writes.map(({ topic, records }) => ({ topic, batches: encodeBatches(records) }));
    return this.transact(() => {
      this.refuseIfSealed();
      if (task && this.note(`epoch/${task.stage}`) !== task.epoch) return null;
      if (task) this.notes.putSync(`settled/${task.stage}`, task.settled);
      const ends = encoded.map(({ topic, batches }) => this.appendBatches(topic, batches));
      if (encoded.some(({ batches }) => batches.some(hasOwnFile))) syncPath(this.batchFiles.folder);
      return ends;
    });
  }

  /** Deletes neighbouring batches, or puts one in their place that spans them all. The upkeep lock must be held. */
  replace(topic: string, old: Batch[], heir?: { bytes: Buffer; pass: number }): void {
    const [first, last] = [old[0], old.at(-1)];
    if (!first || !last) return;
    this.transact(() => {
      this.refuseIfSealed();
      for (const { end } of old) this.batches.removeSync([topic, end]);
      this.addBytes(topic, -old.reduce((sum, { size }) => sum + size, 0));
      if (!heir) return;
      this.put(topic, { ...heir, span: last.end - first.base }, first.base, last.timestampMs, heir.pass);
      if (hasOwnFile(heir)) syncPath(this.batchFiles.folder);
    });
    for (const { body } of old) if ('name' in body) this.batchFiles.remove(body.name);
  }

  /** Writes a copy of the index as it stands at one moment. */
  copyIndex(path: string): Promise<void> {
    return this.root.backup(path, true);
  }

  /** No other writer runs meanwhile, in any process. */
  transact<Result>(work: () => Result): Result {
    try {
      return this.root.transactionSync(work);
    } catch (error) {
      throw storageError(`write to the log in ${this.folder}`, error);
    }
  }

  close(): Promise<void> {
    return this.root.close();
  }

  private readPage(topic: string, from: number): Page {
    const end = this.end(topic);
    if (from >= end) return { records: [], next: from, end };
    const batches = this.batchesFrom(topic, from);
    return { records: this.recordsOf(batches, from), next: batches.at(-1)?.end ?? end, end };
  }

  private appendBatches(topic: string, batches: EncodedBatch[]): number {
    let base = this.end(topic);
    for (const batch of batches) {
      this.put(topic, batch, base, Date.now(), 0);
      base += batch.span;
    }
    this.notes.putSync(`end/${topic}`, base);
    return base;
  }

  /** A file that a crash leaves without its entry is never read. */
  private put(topic: string, batch: EncodedBatch, base: number, timestampMs: number, pass: number): void {
    const { bytes, span } = batch;
    const body = hasOwnFile(batch) ? this.batchFiles.write(topic, base, pass, bytes) : bytes;
    this.batches.putSync([topic, base + span], { base, timestampMs, size: bytes.length, body });
    this.addBytes(topic, bytes.length);
  }

  private addBytes(topic: string, bytes: number): void {
    this.notes.putSync(`bytes/${topic}`, this.bytes(topic) + bytes);
  }

  private damage(cause: unknown): UsageError {
    const advice = 'Move that folder aside, and bring back a backup with sluice restore.';
    return new UsageError(`cannot read the log in ${this.folder}: ${messageOf(cause)}. ${advice}`, { cause });
  }
}

function hasOwnFile({ bytes }: { bytes: Buffer }): boolean {
  return bytes.length > INLINE_BYTES;
}
