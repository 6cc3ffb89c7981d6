import { codecOf } from '../wire/codec.js';
import { type Change, fromJson, type KeyValues, NOT_LOADED, type Table, toJson } from './stores.js';

const ROWS_PER_GENERATION = 10_000;

/** A table's recent rows, in two generations. Null marks a key that is known to have no row. */
export class TableCache<Row = unknown> {
  private young = new Map<string, Row | null>();
  private old = new Map<string, Row | null>();
  private readonly wanted = new Set<string>();
  private readonly dirty = new Set<string>();
  private readonly prefix: string;

  constructor(
    private readonly table: Table<Row>,
    private readonly store: KeyValues,
  ) {
    this.prefix = `${table.name}/`;
  }

  async open(): Promise<void> {
    if (!this.table.isResident) return;
    for (const [key, value] of await this.store.scan(this.prefix)) {
      this.young.set(key.slice(this.prefix.length), this.decode(value));
    }
  }

  get(key: string): Row | undefined {
    const row = this.young.get(key);
    if (row !== undefined || this.table.isResident) return row ?? undefined;
    if (!this.want(key)) throw NOT_LOADED;
    return this.young.get(key) ?? undefined;
  }

  /** Says whether the key is in memory, and notes it for the next load if not. */
  want(key: string): boolean {
    if (this.young.has(key) || this.table.isResident) return true;
    const row = this.old.get(key);
    if (row === undefined) this.wanted.add(key);
    else this.young.set(key, row);
    return row !== undefined;
  }

  /** Sorted, so that a restored task lists them as the first one did. */
  entries(): [string, Row][] {
    if (!this.table.isResident) throw new Error(`the table ${this.table.name} is not resident, so it cannot be listed`);
    const rows = [...this.young].filter((entry): entry is [string, Row] => entry[1] !== null);
    return rows.sort(([a], [b]) => (a < b ? -1 : 1));
  }

  /** Gives what to pass back to undo it. */
  put(key: string, row: Row | null | undefined): Row | null | undefined {
    const before = this.young.get(key);
    if (row === undefined) this.young.delete(key);
    else this.young.set(key, row);
    return before;
  }

  markChanged(key: string): void {
    this.dirty.add(key);
  }

  async load(): Promise<void> {
    if (this.wanted.size === 0) return;
    const keys = [...this.wanted];
    this.wanted.clear();
    const values = await this.store.get(keys.map((key) => this.prefix + key));
    keys.forEach((key, index) => {
      const value = values[index];
      this.young.set(key, value ? this.decode(value) : null);
    });
  }

  seal(changes: Change[]): void {
    for (const key of this.dirty) {
      const row = this.young.get(key);
      changes.push({ key: this.prefix + key, value: row === null ? null : this.encode(row as Row) });
      if (row === null && this.table.isResident) this.young.delete(key);
    }
    this.dirty.clear();
    // The rows just sealed are not stored yet, but they are all young, so they outlive their commit.
    if (!this.table.isResident && this.young.size > ROWS_PER_GENERATION) {
      this.old = this.young;
      this.young = new Map();
    }
  }

  private encode(row: Row): Buffer {
    const { definition } = this.table;
    return definition ? codecOf<Row>(definition).encode(row) : toJson(row);
  }

  private decode(bytes: Buffer): Row {
    const { definition, revive } = this.table;
    return revive(definition ? codecOf<Row>(definition).decode(bytes).value : fromJson(bytes));
  }
}
