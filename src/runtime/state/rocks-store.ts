import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import RocksDB from 'rocksdb-native';
import { isDiskRefusal, messageOf, storageError } from '../errors.js';
import { type Change, type KeyValues, StoreFailed } from './stores.js';

/** Above any byte of UTF-8. */
const AFTER_ALL_TEXT = Buffer.from([0xff]);
/** More than this in the write-ahead log is flushed on closing, since the next start would have to replay it. */
const FLUSH_ON_CLOSE_BYTES = 256 * 1024;

export class RocksStore implements KeyValues {
  private writtenBytes = 0;

  private constructor(
    private readonly db: RocksDB,
    private readonly folder: string,
  ) {}

  static async open(folder: string): Promise<RocksStore> {
    try {
      removeOldTextLogs(folder);
      const db = new RocksDB(folder, { writeBufferSize: 16 * 1024 * 1024, maxBackgroundJobs: 2, maxOpenFiles: 256 });
      await db.ready();
      return new RocksStore(db, folder);
    } catch (error) {
      throw failure(folder, error);
    }
  }

  async get(keys: string[]): Promise<(Buffer | null)[]> {
    const batch = this.db.read({ capacity: keys.length || 1, autoDestroy: true });
    const values = Promise.all(keys.map((key) => batch.get(key)));
    return (await Promise.all([values, batch.flush()]).catch(this.fail))[0];
  }

  async scan(prefix: string): Promise<[string, Buffer][]> {
    const range = { gte: prefix, lt: Buffer.concat([Buffer.from(prefix), AFTER_ALL_TEXT]) };
    const rows: [string, Buffer][] = [];
    try {
      for await (const { key, value } of this.db.iterator(range, { capacity: 256 })) rows.push([key.toString(), value]);
    } catch (error) {
      this.fail(error);
    }
    return rows;
  }

  async write(changes: Change[]): Promise<void> {
    const batch = this.db.write({ capacity: changes.length || 1, autoDestroy: true });
    for (const { key, value } of changes) {
      if (value) batch.tryPut(key, value);
      else batch.tryDelete(key);
      this.writtenBytes += value?.length ?? 0;
    }
    await batch.flush().catch(this.fail);
  }

  async close(): Promise<void> {
    // Neither can lose anything, and a failure here would hide the one that ended the task.
    if (this.writtenBytes > FLUSH_ON_CLOSE_BYTES) await this.db.flush().catch(() => {});
    await this.db.close().catch(() => {});
  }

  private readonly fail = (error: unknown): never => {
    throw failure(this.folder, error);
  };
}

/** RocksDB starts a text log at every open and keeps a thousand, and this binding has no option to keep fewer. */
function removeOldTextLogs(folder: string): void {
  for (const name of existsSync(folder) ? readdirSync(folder) : [])
    if (name.startsWith('LOG.old.')) rmSync(join(folder, name), { force: true });
}

/** Building the store again cures any failure but the disk's own. */
function failure(folder: string, error: unknown): Error {
  const cause = error instanceof Error && error.cause ? error.cause : error;
  if (isDiskRefusal(cause)) return storageError(`keep the local state in ${folder}`, cause);
  return new StoreFailed(`the local state in ${folder} has failed: ${messageOf(cause)}`, { cause });
}
