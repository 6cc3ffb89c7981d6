import type { Change, KeyValues, Segment, Store, Table, Timeline } from './stores.js';
import { TableCache } from './table-cache.js';
import { TimelineCache } from './timeline-cache.js';

/** A task's stores as its steps see them: what is stored, with every uncommitted change on top. */
export class State {
  private constructor(
    private readonly stores: Store[],
    private readonly caches: (TableCache | TimelineCache)[],
  ) {}

  static async open(stores: Store[], local: KeyValues, isEmpty = false): Promise<State> {
    const caches = stores.map((store) =>
      store.kind === 'table' ? new TableCache(store, local, isEmpty) : new TimelineCache(store, local),
    );
    await Promise.all(caches.map((cache) => cache.open()));
    return new State(stores, caches);
  }

  table<Row>(table: Table<Row>): TableCache<Row> {
    return this.cacheOf(table) as TableCache<Row>;
  }

  timeline<Entry, Index extends Segment<Entry>>(timeline: Timeline<Entry, Index>): TimelineCache<Entry, Index> {
    return this.cacheOf(timeline) as TimelineCache<Entry, Index>;
  }

  /** Loads all that steps have asked for. */
  async load(): Promise<void> {
    await Promise.all(this.caches.map((cache) => cache.load()));
  }

  /** Call it every few hundred steps. */
  rest(): void {
    for (const cache of this.caches) if (cache instanceof TableCache) cache.rest();
  }

  /** Takes the changes since the last seal. That seal's changes must be in the local store by now. */
  seal(): Change[] {
    const changes: Change[] = [];
    for (const cache of this.caches) cache.seal(changes);
    return changes;
  }

  /** Among so few, a loop is quicker than a map. */
  private cacheOf(store: Store): TableCache | TimelineCache | undefined {
    const { stores } = this;
    for (let index = 0; index < stores.length; index++) if (stores[index] === store) return this.caches[index];
    throw new Error(`the stage does not declare the store ${store.name}`);
  }
}
