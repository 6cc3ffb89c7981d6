import { createHash, hash } from 'node:crypto';
import { EVENT_COLUMNS } from '../events/intake/index.js';
import { readRows } from '../files/rows.js';
import { UsageError } from '../runtime/errors.js';
import type { Log } from '../runtime/log.js';
import { batchShelf } from '../views/shelves.js';
import { type Publication, Publisher } from './publisher.js';
import type { Session } from './session.js';

const MIB = 1024 * 1024;
/** A batch is held in memory until it is whole. */
export const MAX_BATCH_BYTES = 16 * MIB;
export const MAX_BATCH_ROWS = 100_000;
/** Bounds a gzipped batch, and leaves room for what an event adds to its row. */
const MAX_HELD_BYTES = 2 * MAX_BATCH_BYTES;
const NAME = 'the batch';

export interface BatchOptions {
  /** Makes a retry safe: the org's batch with this key is published once. */
  key?: string;
  /** Its length in bytes, if known: one over the limit is then refused unread. */
  size?: number;
}

export interface BatchResult extends Omit<Publication, 'resumed'> {
  /** An earlier call with this key published it, and this is that call's result. */
  isRetry: boolean;
}

/** The batch itself is at fault. None of it was published, and sending it again cannot help. */
export class BadBatch extends UsageError {
  constructor(
    readonly fault: 'unreadable' | 'too-large' | 'key-reused',
    message: string,
  ) {
    super(`${message}. Nothing was published.`);
  }
}

export async function publishBatch(
  session: Session,
  bytes: AsyncIterable<Buffer> | Iterable<Buffer>,
  { key, size = 0 }: BatchOptions = {},
): Promise<BatchResult> {
  if (size > MAX_BATCH_BYTES) throw tooLarge();
  const publisher = await Publisher.open(session);
  const digest = await hold(session, publisher, bytes);
  const { resumed: _, ...answer } = publisher.result;
  if (key === undefined) {
    await publisher.appendHeld(null);
    return { ...answer, isRetry: false };
  }

  const id = hash('sha256', JSON.stringify([session.org, key])).slice(0, 32);
  return inTurn(session.log, id, async () => {
    const earlier = batchShelf.get(await session.view.catchUp([batchShelf]), id);
    if (earlier && earlier.digest !== digest)
      throw new BadBatch('key-reused', 'the idempotency key was already used for another batch; give each its own');
    if (earlier) return { ...(JSON.parse(earlier.answer) as typeof answer), isRetry: true };
    await publisher.appendHeld({ id, at: session.now(), digest, answer: JSON.stringify(answer) });
    return { ...answer, isRetry: false };
  });
}

/** Reads the whole batch into the publisher, and gives the hash of its bytes. */
async function hold(session: Session, publisher: Publisher, bytes: AsyncIterable<Buffer> | Iterable<Buffer>) {
  const digest = createHash('sha256');
  let size = 0;
  async function* measured() {
    for await (const chunk of bytes) {
      if ((size += chunk.length) > MAX_BATCH_BYTES) throw tooLarge();
      digest.update(chunk);
      yield chunk;
    }
  }
  async function* counted() {
    let count = 0;
    for await (const rows of readRows(measured(), { name: NAME, columns: EVENT_COLUMNS })) {
      count += rows.length;
      if (count > MAX_BATCH_ROWS || publisher.heldBytes > MAX_HELD_BYTES) throw tooLarge();
      yield rows;
    }
  }
  const nowMs = session.now();
  try {
    await publisher.hold(counted(), { name: NAME, nowMs: () => nowMs });
  } catch (error) {
    throw error instanceof UsageError && !(error instanceof BadBatch)
      ? new BadBatch('unreadable', error.message)
      : error;
  }
  return digest.digest('hex').slice(0, 32);
}

function tooLarge(): BadBatch {
  const limits = `${MAX_BATCH_BYTES / MIB} MiB (${MAX_HELD_BYTES / MIB} unpacked) and ${MAX_BATCH_ROWS} rows`;
  return new BadBatch('too-large', `a batch is limited to ${limits}; split it`);
}

const turns = new WeakMap<Log, Map<string, Promise<unknown>>>();

/** A retry that overtakes its first attempt waits for it, and so finds its key. */
async function inTurn<Result>(log: Log, id: string, work: () => Promise<Result>): Promise<Result> {
  const latest = turns.get(log) ?? new Map<string, Promise<unknown>>();
  const turn = (latest.get(id) ?? Promise.resolve()).then(work, work);
  turns.set(log, latest.set(id, turn));
  try {
    return await turn;
  } finally {
    if (latest.get(id) === turn) latest.delete(id);
  }
}
