import { randomBytes } from 'node:crypto';
import { renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, storageError } from '../runtime/errors.js';
import { MINUTE_MS } from '../runtime/time.js';
import { ViewStore } from './view-store.js';

/** How long a query that began on a replaced view may go on reading it. */
const GRACE_MS = 10 * MINUTE_MS;

/** Whether LMDB, or what it gave, says that a view's file is not as it was written. */
export function isDamage(error: unknown): boolean {
  return /MDB_|cut short|Is a directory/.test(messageOf(error));
}

/** Holds a view's store open, and starts a new one if anyone deletes or damages it. */
export class ViewFile {
  private opened: { store: ViewStore; inode: bigint | undefined } | null = null;
  private readonly retired = new Map<ViewStore, NodeJS.Timeout>();
  private readonly file: string;

  constructor(readonly folder: string) {
    this.file = join(folder, 'view.mdb');
  }

  /** The store as it was last opened. */
  get store(): ViewStore {
    return this.opened?.store ?? this.current();
  }

  /** The store that is on disk now. */
  current(): ViewStore {
    try {
      if (this.opened && this.opened.inode === this.inode()) return this.opened.store;
      this.retire();
      this.opened = { store: this.open(), inode: this.inode() };
      return this.opened.store;
    } catch (error) {
      throw storageError(`open the view in ${this.folder}`, error);
    }
  }

  /** Whoever has it open can finish reading. It is renamed first, so that nobody finds a lock file without its data. */
  discard(): void {
    const grave = `${this.folder}.${randomBytes(4).toString('hex')}`;
    try {
      renameSync(this.folder, grave);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw storageError(`replace ${this.folder}`, error);
    }
    rmSync(grave, { recursive: true, force: true });
  }

  async close(): Promise<void> {
    this.retire();
    for (const store of this.retired.keys()) await this.release(store);
  }

  private open(): ViewStore {
    try {
      return new ViewStore(this.file);
    } catch (error) {
      if (!isDamage(error)) throw error;
      this.discard();
      return new ViewStore(this.file);
    }
  }

  private inode(): bigint | undefined {
    return statSync(this.file, { bigint: true, throwIfNoEntry: false })?.ino;
  }

  private retire(): void {
    const store = this.opened?.store;
    if (store) this.retired.set(store, setTimeout(() => this.release(store), GRACE_MS).unref());
    this.opened = null;
  }

  private release(store: ViewStore): Promise<void> {
    clearTimeout(this.retired.get(store));
    this.retired.delete(store);
    return store.root.close();
  }
}
