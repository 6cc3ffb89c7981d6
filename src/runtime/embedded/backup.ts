import {
  chmodSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { storageError, UsageError } from '../errors.js';
import { format } from '../system-topics.js';
import { BatchFiles, syncPath } from './batch-files.js';
import { BATCH_FOLDER, INDEX_FILE, LogFiles } from './log-files.js';
import { trimTopic, withUpkeepLock } from './upkeep.js';

/** Written last: a folder without it is no backup, or one that was cut short. */
const MARK_FILE = 'sluice-backup';

export interface Copy {
  folder: string;
  bytes: number;
}

/** Copies the log as it stands at one moment, while others go on writing to it. */
export async function backUpLog(log: string, target: string): Promise<Copy> {
  if (!existsSync(join(log, INDEX_FILE))) throw new UsageError(`there is no log in ${log} to back up: check --data`);
  const files = new LogFiles(log);
  let bytes = 0;
  try {
    if (existsSync(target) && readdirSync(target).length > 0)
      throw new UsageError(`${target} is not empty: give each backup a new folder`);
    await filling(target, async () => {
      await withUpkeepLock(log, 'wait', async () => {
        await files.copyIndex(join(target, INDEX_FILE));
        bytes = await completeCopy(log, target);
      });
      writeFileSync(join(target, MARK_FILE), `${new Date().toISOString()}\n`, { flush: true });
      syncPath(target);
    });
  } catch (error) {
    throw storageError(`back up to ${target}`, error);
  } finally {
    await files.close();
  }
  return { folder: target, bytes };
}

/** Makes a log of a backup, which it only reads. The log appears whole or not at all. */
export async function restoreLog(backup: string, log: string): Promise<Copy> {
  if (!existsSync(join(backup, MARK_FILE)))
    throw new UsageError(`${backup} is not a finished backup: it has no file named ${MARK_FILE}`);
  if (existsSync(log))
    throw new UsageError(`there is already a log in ${log}: stop Sluice and move that aside, or give another --data`);
  const draft = `${log}.restoring`;
  let bytes = 0;
  try {
    rmSync(draft, { recursive: true, force: true });
    await filling(draft, async () => {
      copyFileSync(join(backup, INDEX_FILE), join(draft, INDEX_FILE));
      chmodSync(join(draft, INDEX_FILE), 0o644);
      bytes = await completeCopy(backup, draft);
      renameSync(draft, log);
      syncPath(dirname(log));
    });
  } catch (error) {
    throw storageError(`restore ${backup}`, error);
  }
  return { folder: log, bytes };
}

/** Leaves the folder empty if the work fails, so that the same command can be run again. */
async function filling(folder: string, work: () => Promise<void>): Promise<void> {
  mkdirSync(folder, { recursive: true });
  try {
    await work();
  } catch (error) {
    for (const name of readdirSync(folder)) rmSync(join(folder, name), { recursive: true });
    throw error;
  }
}

/**
 * Fetches and checks the batch files that a copied index names. The copy loses its stamp, so each log made from it gets
 * a new id: it can meet no local state, and reuse no idempotency key, of a history that went on without it.
 */
async function completeCopy(source: string, target: string): Promise<number> {
  const originals = new BatchFiles(join(source, BATCH_FOLDER));
  const copy = new LogFiles(target);
  let bytes = 0;
  try {
    for (const file of [...copy.namedFiles()]) {
      const content = originals.read(file);
      writeFileSync(join(copy.batchFiles.folder, file.name), content, { flush: true });
      bytes += content.length;
      await setImmediate();
    }
    copy.setNote('seal', undefined);
    await trimTopic(copy, format.name, Infinity, Infinity);
  } finally {
    await copy.close();
  }
  for (const path of [join(target, INDEX_FILE), copy.batchFiles.folder, target]) syncPath(path);
  return bytes + statSync(join(target, INDEX_FILE)).size;
}
