import { hash } from 'node:crypto';
import { join } from 'node:path';
import { storageError } from '../runtime/errors.js';
import type { Cursor, Log } from '../runtime/log.js';
import { NEVER, partitionsOf, readToEnd, storedIn } from '../runtime/read-topic.js';
import { avroSchemaOf } from '../runtime/schema/avro-schema.js';
import type { Wire } from '../runtime/wire/wire.js';
import { FOLDS } from './folds.js';
import { isDamage, ViewFile } from './view-file.js';
import type { Fold, ViewStore } from './view-store.js';

/** Raise it when a fold changes what it stores. A change to an event's schema starts a new view by itself. */
const LAYOUT_VERSION = 4;

const BEGUN_AT = ['begun-at'];

/** What queries read: a local fold of the log, which any command catches up without joining a group. */
export class View {
  private readonly file: ViewFile;
  private catchingUp: Promise<unknown> = Promise.resolve();

  constructor(
    readonly folder: string,
    private readonly log: Log,
    private readonly wire: Wire,
  ) {
    const layout = [LAYOUT_VERSION, ...FOLDS.map(({ name, topic }) => [name, avroSchemaOf(topic.definition)])];
    this.file = new ViewFile(join(folder, hash('sha256', JSON.stringify(layout)).slice(0, 12)));
  }

  /** This release's view, among any others in the folder. */
  get path(): string {
    return this.file.folder;
  }

  get store(): ViewStore {
    return this.file.store;
  }

  /** The next query then folds a new one, of only what the log still has. */
  discardIfOlder(ms: number): void {
    if ((this.store.get<number>(BEGUN_AT) ?? ms) < ms) this.file.discard();
  }

  /** Brings these folds level with the log as it is now. `onPage` hears how many offsets were folded, and are left. */
  catchUp(folds = FOLDS, onPage?: (done: number, left: number) => void): Promise<ViewStore> {
    const caughtUp = this.catchingUp.then(async () => {
      const level = async () => {
        while (!(await this.fold(folds, onPage)));
      };
      await level().catch((error) => {
        if (!isDamage(error)) throw error;
        this.file.discard();
        return level();
      });
      return this.store;
    });
    this.catchingUp = caughtUp.catch(() => {});
    return caughtUp;
  }

  async close(): Promise<void> {
    await this.catchingUp;
    await this.file.close();
  }

  /** Gives false if it must start again, because another process folded the same pages or the view was wiped. */
  private async fold(folds: Fold[], onPage?: (done: number, left: number) => void): Promise<boolean> {
    const { log, wire } = this;
    const store = this.file.current();
    store.root.resetReadTxn();
    const all = folds.flatMap((fold) =>
      partitionsOf(log, fold.topic).map((partition) => ({
        fold,
        topic: fold.topic.name,
        partition,
        from: this.offsetOf(fold, partition),
      })),
    );
    const ends = await log.ends([...new Set(all.map(({ topic }) => topic))]);
    const leftOf = ({ topic, partition, from }: Cursor) => (ends[topic]?.[partition] ?? 0) - from;
    if (all.some((cursor) => leftOf(cursor) < 0)) return this.wipe();

    let left = all.reduce((sum, cursor) => sum + leftOf(cursor), 0);
    for (const behind of apart(all.filter((cursor) => leftOf(cursor) > 0))) {
      for await (const { cursor, page } of readToEnd(log, behind)) {
        const { fold, partition, from } = cursor;
        await wire.prepareToRead(page.records, NEVER);
        const isMine = this.transact(() => {
          if (this.offsetOf(fold, partition) !== from) return false;
          if (store.get(BEGUN_AT) === undefined) store.put(BEGUN_AT, Date.now());
          fold.apply(storedIn(wire, fold.topic, partition, page.records), store);
          store.put(['folded', fold.name, partition], page.next);
          return true;
        });
        if (!isMine) return false;
        left -= page.next - from;
        onPage?.(page.next - from, Math.max(0, left));
      }
    }
    store.root.resetReadTxn();
    return true;
  }

  private offsetOf(fold: Fold, partition: number): number {
    return this.store.get(['folded', fold.name, partition]) ?? 0;
  }

  /** A view that is ahead of its log was folded from another copy of it. */
  private wipe(): false {
    this.file.discard();
    return false;
  }

  private transact<Result>(work: () => Result): Result {
    try {
      return this.store.root.transactionSync(work);
    } catch (error) {
      throw storageError(`update the view in ${this.folder}`, error);
    }
  }
}

/** Two folds may share a topic, and one read cannot name a partition twice. */
function apart<Each extends Cursor>(cursors: Each[]): Each[][] {
  const reads: Each[][] = [];
  for (const cursor of cursors) {
    const free = reads.find(
      (read) => !read.some(({ topic, partition }) => topic === cursor.topic && partition === cursor.partition),
    );
    if (free) free.push(cursor);
    else reads.push([cursor]);
  }
  return reads;
}
