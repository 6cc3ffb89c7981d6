import type { Change, KeyValues } from '../../src/runtime/state/stores.js';

/** In place of RocksDB, where a test runs steps thousands of times. */
export class MemoryStore implements KeyValues {
  readonly values = new Map<string, Buffer>();

  async get(keys: string[]): Promise<(Buffer | null)[]> {
    return keys.map((key) => this.values.get(key) ?? null);
  }

  async scan(prefix: string): Promise<[string, Buffer][]> {
    return [...this.values].filter(([key]) => key.startsWith(prefix));
  }

  async write(changes: Change[]): Promise<void> {
    for (const { key, value } of changes) {
      if (value) this.values.set(key.toString(), value);
      else this.values.delete(key.toString());
    }
  }

  async close(): Promise<void> {}
}
