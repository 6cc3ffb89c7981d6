import { hash } from 'node:crypto';
import type { Database, RootDatabase } from '../runtime/lmdb-file.js';
import { openLmdb, shareOnDisk } from '../runtime/lmdb-file.js';
import type { Stored } from '../runtime/read-topic.js';
import type { Topic } from '../runtime/topic.js';

export type ViewKey = (string | number)[];

/** Sorts after any number, and any text that `keyPart` gives. */
const LAST = '~';

/** Users' text is of any length and holds any character. A key may do neither. */
export function keyPart(text: string): string {
  return hash('sha256', text, 'hex').slice(0, 32);
}

/** The range of keys that start with the prefix. */
export function under(prefix: ViewKey) {
  return { start: prefix, end: [...prefix, LAST] };
}

/** Keeps one topic's events, in whatever shape its queries need. */
export interface Fold<Event = unknown> {
  /** Names its place in the view. Under a new name it is folded again from the start. */
  name: string;
  topic: Topic<Event>;
  /** Runs inside the transaction that also records how far the topic has been folded. The events come only once. */
  apply(events: Iterable<Stored<Event>>, store: ViewStore): void;
}

/** The view on disk. Any number of processes may read and fold it. */
export class ViewStore {
  readonly root: RootDatabase;
  readonly values: Database<unknown, ViewKey>;
  readonly bytes: Database<Buffer, ViewKey>;

  constructor(path: string) {
    this.root = openLmdb(path);
    try {
      if (shareOnDisk(this.root, path) < 1) throw new Error('the view is cut short');
      this.values = this.root.openDB({ name: 'values' });
      this.bytes = this.root.openDB({ name: 'bytes', encoding: 'binary' });
    } catch (error) {
      void this.root.close();
      throw error;
    }
  }

  get<Value>(key: ViewKey): Value | undefined {
    return this.values.get(key) as Value | undefined;
  }

  /** Bytes that are known to be there. They are not copied, and last only until the next read. */
  peek(key: ViewKey): Buffer {
    const bytes = this.bytes.getBinaryFast(key) as Uint8Array;
    return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  put(key: ViewKey, value: unknown): void {
    this.values.putSync(key, value);
  }
}
