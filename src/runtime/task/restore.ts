import type { Environment } from '../environment.js';
import { messageOf, UsageError } from '../errors.js';
import type { Offsets, Page, Reader } from '../log.js';
import type { Stage } from '../stage.js';
import type { StoreHome } from '../state/state-folder.js';
import { type Change, fromJson, type KeyValues, toJson } from '../state/stores.js';
import { unlessStopped } from '../waiting.js';

/** In the changelog, and so in the store: where the task resumes. A group's offsets can be stale; these cannot. */
const OFFSETS_KEY = '!offsets';
/** Only in the store. */
const CHECKPOINT_KEY = '!checkpoint';
const WAIT_MS = 200;

interface Checkpoint {
  /** The store holds the changelog below this offset. */
  offset: number;
  /** When it was last level with the changelog, or empty. */
  savedAtMs: number;
}

export function offsetsChange(offsets: Offsets): Change {
  return { key: OFFSETS_KEY, value: toJson(offsets) };
}

/** Goes into the same atomic write as the changes that it covers. */
export function checkpointChange(offset: number, savedAtMs = Date.now()): Change {
  return { key: CHECKPOINT_KEY, value: toJson({ offset, savedAtMs } satisfies Checkpoint) };
}

export interface Restoration {
  stage: Stage;
  partition: number;
  home: StoreHome;
  reader: Reader;
  environment: Environment;
  stop: AbortSignal;
}

/** Opens a task's store and brings it level with its changelog, reading only what it lacks. The task is fenced. */
export async function restore(restoration: Restoration): Promise<{ store: KeyValues; offsets: Offsets }> {
  const { stage, partition, reader, environment, stop } = restoration;
  const topic = stage.changelog.name;
  const end = (await unlessStopped(environment.log.ends([topic]), stop))[topic]?.[partition] ?? 0;
  const { store, offset: start, savedAtMs } = await openTrusted(restoration, end);
  let writing = Promise.resolve();
  try {
    for (let from = start; from < end; ) {
      const [page] = (await reader.read([{ topic, partition, from }], WAIT_MS, stop)) as [Page];
      from = page.next;
      await writing;
      const changes = page.records.filter((record): record is typeof record & Change => record.key !== null);
      writing = store.write([...changes, checkpointChange(from, from < end ? savedAtMs : Date.now())]);
      writing.catch(() => {});
      environment.observe({ type: 'restoring', stage: stage.name, partition, done: from - start, total: end - start });
    }
    await writing;
    const [offsets] = await store.get([OFFSETS_KEY]);
    return { store, offsets: offsets ? fromJson(offsets) : {} };
  } catch (error) {
    await writing.catch(() => {});
    await store.close();
    throw error;
  }
}

/** Starts afresh if the store is damaged, is ahead of its log, or may have missed tombstones. */
async function openTrusted({ home, stage, partition, environment }: Restoration, end: number) {
  let store: KeyValues | undefined;
  let cause: string;
  try {
    store = await home.open();
    const [saved] = await store.get([CHECKPOINT_KEY]);
    if (!saved) return { store, offset: 0, savedAtMs: Date.now() };
    const { offset, savedAtMs } = fromJson<Checkpoint>(saved);
    const isStale = Date.now() - savedAtMs > environment.log.tombstoneRetentionMs;
    if (offset <= end && !isStale) return { store, offset, savedAtMs };
    cause = isStale ? 'it has been away too long' : 'it is ahead of the log';
  } catch (error) {
    if (error instanceof UsageError) {
      await store?.close();
      throw error;
    }
    cause = messageOf(error);
  }
  environment.logger.info({ stage: stage.name, partition, cause }, 'rebuilding a local store');
  await store?.close().catch(() => {});
  home.wipe();
  return { store: await home.open(), offset: 0, savedAtMs: Date.now() };
}
