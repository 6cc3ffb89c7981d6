import { codecOf } from '../wire/codec.js';
import { KeyFilter } from './key-filter.js';
import { type Change, fromJson, type KeyValues, NOT_LOADED, type Table, toJson } from './stores.js';

const ROWS_PER_GENERATION = 10_000;

/** A row, or its stored form. Null marks a key that is known to have no row. */
type Held<Row> = Row | Buffer | null;

/**
 * A table's recent rows, in two generations. Most are never read again, and as objects they would keep the garbage
 * collector copying them, so they rest in their stored form.
 */
export class TableCache<Row = unknown> {
  private young = new Map<string, Held<Row>>();
  private old = new Map<string, Held<Row>>();
  /** The keys whose rows were changed since they were last put to rest. */
  private awake: string[] = [];
  private readonly wanted = new Set<string>();
  private readonly dirty = new Set<string>();
  private readonly prefix: string;
  /** If the store began empty, as for a backfill: the keys ever written. No other needs a read. */
  private readonly written: KeyFilter | null;

  constructor(
    private readonly table: Table<Row>,
    private readonly store: KeyValues,
    isEmpty: boolean,
  ) {
    this.written = isEmpty && !table.isResident ? new KeyFilter() : null;
    this.prefix = `${table.name}/`;
  }

  async open(): Promise<void> {
    if (!this.table.isResident) return;
    for (const [key, value] of await this.store.scan(this.prefix)) {
      this.young.set(key.slice(this.prefix.length), this.decode(value));
    }
  }

  get(key: string): Row | undefined {
    const { young } = this;
    if (this.table.isResident) return young.size === 0 ? undefined : ((young.get(key) ?? undefined) as Row | undefined);
    let held = young.get(key);
    if (held === undefined && !this.want(key)) throw NOT_LOADED;
    held ??= this.young.get(key);
    if (!(held instanceof Buffer)) return (held ?? undefined) as Row | undefined;
    const row = this.decode(held);
    this.young.set(key, row);
    return row;
  }

  /** Says whether the key is in memory, and notes it for the next load if not. */
  want(key: string): boolean {
    if (this.young.has(key) || this.table.isResident) return true;
    const row = this.written?.lacks(key) ? null : this.old.get(key);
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
  put(key: string, row: Held<Row> | undefined): Held<Row> | undefined {
    const before = this.young.get(key);
    if (row === undefined) this.young.delete(key);
    else this.young.set(key, row);
    return before;
  }

  markChanged(key: string): void {
    this.dirty.add(key);
    this.written?.add(key);
    if (!this.table.isResident) this.awake.push(key);
  }

  /** Between steps: turns the rows that they changed into their stored form. */
  rest(): void {
    for (const key of this.awake) this.young.set(key, this.stored(key));
    this.awake = [];
  }

  async load(): Promise<void> {
    if (this.wanted.size === 0) return;
    const keys = [...this.wanted];
    this.wanted.clear();
    const values = await this.store.get(keys.map((key) => this.prefix + key));
    for (const [index, key] of keys.entries()) this.young.set(key, values[index] ?? null);
  }

  seal(changes: Change[]): void {
    for (const key of this.dirty) {
      const value = this.stored(key);
      changes.push({ key: this.prefix + key, value });
      if (value === null && this.table.isResident) this.young.delete(key);
    }
    this.dirty.clear();
    this.awake = [];
    // The rows just sealed are not stored yet, but they are all young, so they outlive their commit.
    if (!this.table.isResident && this.young.size > ROWS_PER_GENERATION) {
      this.old = this.young;
      this.young = new Map();
    }
  }

  private stored(key: string): Buffer | null {
    const held = this.young.get(key) ?? null;
    if (held === null || held instanceof Buffer) return held;
    const { definition } = this.table;
    return definition ? codecOf<Row>(definition).encode(held as Row) : toJson(held);
  }

  private decode(bytes: Buffer): Row {
    const { definition, revive } = this.table;
    return revive(definition ? codecOf<Row>(definition).decode(bytes).value : fromJson(bytes));
  }
}
