import { codecOf } from '../wire/codec.js';
import { KeyFilter } from './key-filter.js';
import { type Change, fromJson, type KeyValues, NOT_LOADED, type Table, toJson } from './stores.js';

const ROWS_PER_GENERATION = 10_000;

/** One key's place in memory. Whoever has it need not look the key up again. */
export interface Cell<Row = unknown> {
  readonly key: string;
  /** A row, or its stored form. Null if the key has no row; undefined if that is not known. */
  held: Row | Buffer | null | undefined;
  isDirty: boolean;
}

/**
 * A table's recent rows, in two generations. Most are never read again, and as objects they would keep the garbage
 * collector copying them, so they rest in their stored form.
 */
export class TableCache<Row = unknown> {
  private young = new Map<string, Cell<Row>>();
  private old = new Map<string, Cell<Row>>();
  /** Changed since they were last put to rest. */
  private awake: Cell<Row>[] = [];
  private dirty: Cell<Row>[] = [];
  private readonly wanted = new Set<Cell<Row>>();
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
    for (const [key, value] of await this.store.scan(this.prefix))
      this.cellOf(key.slice(this.prefix.length)).held = this.decode(value);
  }

  get(key: string): Row | undefined {
    const { young } = this;
    if (this.table.isResident)
      return young.size === 0 ? undefined : ((young.get(key)?.held ?? undefined) as Row | undefined);
    const cell = this.cellOf(key);
    if (!this.isLoaded(cell)) throw NOT_LOADED;
    if (cell.held instanceof Buffer) cell.held = this.decode(cell.held);
    return (cell.held ?? undefined) as Row | undefined;
  }

  /** Says whether the key is in memory, and notes it for the next load if not. */
  want(key: string): boolean {
    return this.table.isResident || this.isLoaded(this.cellOf(key));
  }

  /** Sorted, so that a restored task lists them as the first one did. */
  entries(): [string, Row][] {
    if (!this.table.isResident) throw new Error(`the table ${this.table.name} is not resident, so it cannot be listed`);
    const cells = [...this.young.values()].filter(({ held }) => held !== null && held !== undefined);
    return cells.sort((a, b) => (a.key < b.key ? -1 : 1)).map(({ key, held }) => [key, held as Row]);
  }

  /** To set a row, change what its cell holds. That can be undone until it is marked. */
  cellOf(key: string): Cell<Row> {
    let cell = this.young.get(key);
    if (!cell) {
      cell = this.written?.lacks(key)
        ? { key, held: null, isDirty: false }
        : (this.old.get(key) ?? { key, held: undefined, isDirty: false });
      this.young.set(key, cell);
    }
    return cell;
  }

  markChanged(cell: Cell<Row>): void {
    if (!this.table.isResident) this.awake.push(cell);
    if (cell.isDirty) return;
    cell.isDirty = true;
    this.dirty.push(cell);
    this.written?.add(cell.key);
  }

  /** Between steps: turns the rows that they changed into their stored form. */
  rest(): void {
    for (const cell of this.awake) cell.held = this.stored(cell);
    this.awake = [];
  }

  async load(): Promise<void> {
    if (this.wanted.size === 0) return;
    const cells = [...this.wanted];
    this.wanted.clear();
    const values = await this.store.get(cells.map(({ key }) => this.prefix + key));
    for (const [index, cell] of cells.entries()) cell.held = values[index] ?? null;
  }

  seal(changes: Change[]): void {
    for (const cell of this.dirty) {
      const value = this.stored(cell);
      changes.push({ key: this.prefix + cell.key, value });
      cell.isDirty = false;
      if (value === null && this.table.isResident) this.young.delete(cell.key);
    }
    this.dirty = [];
    this.awake = [];
    // The rows just sealed are not stored yet, but they are all young, so they outlive their commit.
    if (!this.table.isResident && this.young.size > ROWS_PER_GENERATION) {
      this.old = this.young;
      this.young = new Map();
    }
  }

  private isLoaded(cell: Cell<Row>): boolean {
    if (cell.held === undefined) this.wanted.add(cell);
    return cell.held !== undefined;
  }

  private stored(cell: Cell<Row>): Buffer | null {
    const held = cell.held ?? null;
    if (held === null || held instanceof Buffer) return held;
    const { definition } = this.table;
    return definition ? codecOf<Row>(definition).encode(held as Row) : toJson(held);
  }

  private decode(bytes: Buffer): Row {
    const { definition, revive } = this.table;
    return revive(definition ? codecOf<Row>(definition).decode(bytes).value : fromJson(bytes));
  }
}
