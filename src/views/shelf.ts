import type { Stored } from '../runtime/read-topic.js';
import type { Topic } from '../runtime/topic.js';
import { codecOf } from '../runtime/wire/codec.js';
import { type Fold, keyPart, under, type ViewStore } from './view-store.js';

/** Keeps the latest event of a topic under each path, such as org, build and repo. */
export class Shelf<Event> implements Fold<Event> {
  /** An event with no path is passed over. */
  constructor(
    readonly name: string,
    readonly topic: Topic<Event>,
    private readonly pathOf: (event: Event) => string[] | null,
  ) {}

  apply(events: Iterable<Stored<Event>>, store: ViewStore): void {
    const latest = new Map<string, { path: string[]; event: Event }>();
    for (const { event } of events) {
      const path = this.pathOf(event);
      if (path) latest.set(JSON.stringify(path), { path, event });
    }
    for (const { path, event } of latest.values()) store.bytes.putSync(this.keyOf(path), this.codec.encode(event));
  }

  get(store: ViewStore, ...path: string[]): Event | null {
    const bytes = store.bytes.get(this.keyOf(path));
    return bytes ? this.codec.decode(bytes).value : null;
  }

  /** Everything whose path starts so, in no useful order. */
  list(store: ViewStore, ...path: string[]): Event[] {
    return Array.from(store.bytes.getRange(under(this.keyOf(path))), ({ value }) => this.codec.decode(value).value);
  }

  private get codec() {
    return codecOf<Event>(this.topic.definition);
  }

  private keyOf(path: string[]): string[] {
    return [this.name, ...path.map(keyPart)];
  }
}
