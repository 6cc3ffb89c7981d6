import type { Change, KeyValues, Segment, Store, Table, Timeline } from './stores.js';
import { TableCache } from './table-cache.js';
import { TimelineCache } from './timeline-cache.js';

/** A task's stores as its steps see them: what is stored, with every uncommitted change on top. */
export class State {
  private readonly caches = new Map<Store, TableCache | TimelineCache>();
  /** A step mostly asks one store several things in a row. */
  private lastStore: Store | null = null;
  private lastCache: TableCache | TimelineCache | null = null;

  static async open(stores: Store[], local: KeyValues, isEmpty = false): Promise<State> {
    const state = new State();
    for (const store of stores) {
      state.caches.set(
        store,
        store.kind === 'table' ? new TableCache(store, local, isEmpty) : new TimelineCache(store, local),
      );
    }
    await Promise.all([...state.caches.values()].map((cache) => cache.open()));
    return state;
  }

  table<Row>(table: Table<Row>): TableCache<Row> {
    return this.cacheOf(table) as TableCache<Row>;
  }

  timeline<Entry, Index extends Segment<Entry>>(timeline: Timeline<Entry, Index>): TimelineCache<Entry, Index> {
    return this.cacheOf(timeline) as TimelineCache<Entry, Index>;
  }

  /** Loads all that steps have asked for. */
  async load(): Promise<void> {
    await Promise.all([...this.caches.values()].map((cache) => cache.load()));
  }

  /** Call it every few hundred steps. */
  rest(): void {
    for (const cache of this.caches.values()) if (cache instanceof TableCache) cache.rest();
  }

  /** Takes the changes since the last seal. That seal's changes must be in the local store by now. */
  seal(): Change[] {
    const changes: Change[] = [];
    for (const cache of this.caches.values()) cache.seal(changes);
    return changes;
  }

  private cacheOf(store: Store): TableCache | TimelineCache {
    if (store === this.lastStore) return this.lastCache as TableCache | TimelineCache;
    const cache = this.caches.get(store);
    if (!cache) throw new Error(`the stage does not declare the store ${store.name}`);
    this.lastStore = store;
    this.lastCache = cache;
    return cache;
  }
}
