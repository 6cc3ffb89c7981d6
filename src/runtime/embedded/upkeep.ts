import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { lockFile } from '../file-lock.js';
import { pause } from '../waiting.js';
import type { LogFiles } from './log-files.js';

const POLL_MS = 50;

/** Only the holder of this lock deletes batches, so while it is held every file that the index names stays. */
export async function withUpkeepLock(folder: string, ifHeld: 'wait' | 'skip', work: () => Promise<void>) {
  for (; ; await pause(POLL_MS)) {
    const unlock = lockFile(join(folder, 'upkeep.lock'));
    if (unlock) return work().finally(unlock);
    if (ifHeld === 'skip') return;
  }
}

/** Deletes the oldest batches, for as long as they end by `limit` and were taken before `beforeMs`. */
export async function trimTopic(files: LogFiles, topic: string, limit: number, beforeMs: number): Promise<void> {
  for (; ; await setImmediate()) {
    files.refresh();
    const batches = files.batchesFrom(topic, 0);
    const firstKept = batches.findIndex(({ end, timestampMs }) => end > limit || timestampMs >= beforeMs);
    files.replace(topic, firstKept < 0 ? batches : batches.slice(0, firstKept));
    if (firstKept >= 0 || batches.length === 0) return;
  }
}

/** A crash or a failed commit can leave a batch file that the index does not name. */
export function removeStrayFiles(files: LogFiles): void {
  const isStray = ({ name, topic, base }: { name: string; topic: string; base: number }) =>
    files.fileAt(topic, base) !== name;
  files.refresh();
  const suspects = files.batchFiles.list().filter(isStray);
  if (suspects.length === 0) return;
  // An append writes its files inside its transaction, so inside this one none is half done.
  files.transact(() => {
    for (const { name } of suspects.filter(isStray)) files.batchFiles.remove(name);
  });
}
