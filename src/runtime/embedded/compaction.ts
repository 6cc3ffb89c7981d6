import { setImmediate } from 'node:timers/promises';
import type { LogRecord, UpkeepOptions } from '../log.js';
import { DAY_MS } from '../time.js';
import { BATCH_BYTES, encodeSparse, roomFor } from './batch.js';
import type { Batch, LogFiles } from './log-files.js';

/** Long enough that a store which is used once a month is never rebuilt. */
export const TOMBSTONE_RETENTION_MS = 35 * DAY_MS;

const LEAST_GROWTH_BYTES = 1024 * 1024;
/** Growth in larger batches than this, on average, came from a backfill. */
const SMALL_COMMIT_BYTES = 16 * 1024;
/** Bounds the memory of a pass. A longer backlog takes several. */
const MOST_KEYS = 500_000;
/** Batches are merged until they are this large, and one this large is left alone if it loses nothing. */
const FULL_BYTES = BATCH_BYTES / 4;
/** Records that wait to be merged hold their old batches in memory. */
const MOST_HELD_BYTES = 8 * BATCH_BYTES;
/** A record's distance from its batch's base must fit 31 bits. */
const MOST_SPAN = 2 ** 30;

interface Progress {
  passes: number;
  /** Below this, no key has two records. */
  cleanTo: number;
  /** The topic's size when it was last wholly clean. */
  cleanBytes: number;
  /** What the tombstones below `offset` deleted has been gone since `atMs`, so a read begun later cannot need them. */
  horizon: { offset: number; atMs: number } | null;
}

/**
 * Keeps only the last record of each key, once the topic has doubled, so that the work stays in proportion to what is
 * written. Offsets never change, and every step is a transaction: a crash, a reader or a writer may come at any point.
 * The upkeep lock must be held.
 */
export async function compactIfDue(files: LogFiles, topic: string, { stop, isBrief }: UpkeepOptions): Promise<void> {
  files.refresh();
  const note = `compaction/${topic}`;
  let progress = files.note<Progress>(note) ?? { passes: 0, cleanTo: 0, cleanBytes: 0, horizon: null };
  const growthBytes = files.bytes(topic) - progress.cleanBytes;
  if (growthBytes < Math.max(progress.cleanBytes, LEAST_GROWTH_BYTES)) return;
  if (isBrief && growthBytes > files.batchCount(topic, progress.cleanTo) * SMALL_COMMIT_BYTES) return;

  for (const end = files.end(topic); progress.cleanTo < end; ) {
    // Recorded first, so that a pass after a crash cannot write over the files of this one.
    progress = { ...progress, passes: progress.passes + 1 };
    files.setNote(note, progress);
    const { latest, to } = await latestOffsets(files, topic, progress.cleanTo, end, stop);
    const { horizon } = progress;
    const spentTo = horizon && Date.now() - horizon.atMs > TOMBSTONE_RETENTION_MS ? horizon.offset : null;
    const isLive = ({ key, value, offset }: LogRecord) =>
      (value !== null || offset >= (spentTo ?? 0)) && (key === null || (latest.get(textOf(key)) ?? offset) === offset);
    await rewrite(files, topic, to, isLive, progress.passes, stop);
    progress = {
      ...progress,
      cleanTo: to,
      cleanBytes: to < end ? progress.cleanBytes : files.bytes(topic),
      horizon: horizon && spentTo === null ? horizon : { offset: to, atMs: Date.now() },
    };
    files.setNote(note, progress);
  }
}

const textOf = (key: Buffer) => key.toString('latin1');

/** Each key's last offset, from `from` up to `to`, which falls short of `end` if there are too many keys. */
async function latestOffsets(files: LogFiles, topic: string, from: number, end: number, stop?: AbortSignal) {
  const latest = new Map<string, number>();
  let to = from;
  while (to < end && latest.size < MOST_KEYS) {
    await setImmediate(undefined, { signal: stop });
    const { records, next } = files.read(topic, to);
    for (const { key, offset } of records) if (key) latest.set(textOf(key), offset);
    to = next;
  }
  return { latest, to };
}

async function rewrite(
  files: LogFiles,
  topic: string,
  to: number,
  isLive: (record: LogRecord) => boolean,
  pass: number,
  stop?: AbortSignal,
): Promise<void> {
  let [old, oldBytes, kept, keptBytes]: [Batch[], number, LogRecord[], number] = [[], 0, [], 0];
  const flush = () => {
    const [first] = old;
    if (first && (old.length > 1 || keptBytes < oldBytes))
      files.replace(topic, old, kept.length > 0 ? { bytes: encodeSparse(kept, first.base), pass } : undefined);
    [old, oldBytes, kept, keptBytes] = [[], 0, [], 0];
  };
  for (let from = 0; from < to; ) {
    await setImmediate(undefined, { signal: stop });
    const batches = files.batchesFrom(topic, from).filter(({ end }) => end <= to);
    from = batches.at(-1)?.end ?? to;
    for (const batch of batches) {
      const live = files.recordsOf([batch]).filter(isLive);
      const liveBytes = live.reduce((sum, record) => sum + roomFor(record), 0);
      if (liveBytes >= FULL_BYTES || batch.end - (old[0] ?? batch).base > MOST_SPAN) flush();
      old.push(batch);
      oldBytes += batch.size;
      for (const record of live) kept.push(record);
      keptBytes += liveBytes;
      if (keptBytes >= FULL_BYTES || oldBytes >= MOST_HELD_BYTES) flush();
    }
  }
  flush();
}
