import type { Partitioner } from '../partitioner.js';
import type { Position } from '../schema/fields.js';
import type { Input, Service, Task, Want } from '../stage.js';
import type { State } from '../state/state.js';
import { NOT_LOADED, type Segment, segmentOf, type Table, type Timeline } from '../state/stores.js';
import type { Cell, TableCache } from '../state/table-cache.js';
import type { Expiry, TimelineCache } from '../state/timeline-cache.js';
import type { Topic } from '../topic.js';
import { addPendingCall } from './pending-calls.js';

/** Takes what finished steps produce. */
export interface Sink {
  emit<Event>(topic: Topic<Event>, event: Event): void;
  /** For a sink whose `emit` may throw: takes back the latest event, so that the step can still be undone. */
  retract?<Event>(topic: Topic<Event>, event: Event): void;
  count(org: string, name: string, at: number, amount: number): void;
  /** A step threw. Steps are pure, so it always would: the event is set aside. */
  fail(item: Item, error: unknown): void;
}

export interface Item<Event = unknown> {
  event: Event;
  from: Position;
}

/** Stands for an event whose `prepare` threw. */
class Unprepared {
  constructor(readonly error: unknown) {}
}

/** Runs steps on one task's state, each wholly or not at all. It knows no log, so replay runs it too. */
export class Processor implements Task {
  // What the running step has done so far.
  private readonly written: { cache: TableCache; cell: Cell; before: unknown }[] = [];
  private readonly appended: { cache: TimelineCache; scope: string; number: number; entry: unknown }[] = [];
  private readonly expired: { cache: TimelineCache; expiry: Expiry }[] = [];
  private readonly emitted: { topic: Topic; event: unknown }[] = [];
  private readonly counted: { org: string; name: string; at: number; amount: number }[] = [];
  private from: Position = { topic: '', partition: 0, offset: 0 };

  private readonly want: Want = (table, key) => void this.state.table(table).want(key);

  constructor(
    private readonly state: State,
    private readonly sink: Sink,
    private readonly partitioner: Partitioner,
    private readonly partition: number,
  ) {}

  async process(input: Input, items: Item[]): Promise<void> {
    const { prepare } = input;
    const events = items.map(({ event }) => {
      try {
        return prepare ? prepare(event, this.want) : event;
      } catch (error) {
        return new Unprepared(error);
      }
    });
    if (prepare) await this.state.load();
    for (let next = this.stepFrom(0, input, items, events); next < items.length; ) {
      await this.state.load();
      next = this.stepFrom(next, input, items, events);
    }
    this.state.rest();
  }

  /** Gives the first item that must wait for state to load. */
  private stepFrom(first: number, input: Input, items: Item[], events: unknown[]): number {
    for (let index = first; index < items.length; index++) {
      const item = items[index] as Item;
      this.from = item.from;
      const event = events[index];
      if (event instanceof Unprepared) {
        this.sink.fail(item, event.error);
        continue;
      }
      try {
        input.step(event, this, item.from);
        this.send();
      } catch (error) {
        this.undo();
        if (error === NOT_LOADED) return index;
        input.recover?.(event, this);
        this.send();
        this.sink.fail(item, error);
      }
      this.keep();
    }
    return items.length;
  }

  /** An event that is too large, or does not fit its schema, fails its step and not the task. */
  private send(): void {
    let sent = 0;
    try {
      for (const { topic, event } of this.emitted) {
        // A coalesced event replaces an earlier one, which could not be undone.
        if (!topic.isCoalesced) this.sink.emit(topic, event);
        sent++;
      }
    } catch (error) {
      for (const { topic, event } of this.emitted.slice(0, sent).reverse())
        if (!topic.isCoalesced) this.sink.retract?.(topic, event);
      throw error;
    }
  }

  private keep(): void {
    for (const { cache, cell } of this.written) cache.markChanged(cell);
    for (const { cache, scope, number, entry } of this.appended) cache.add(scope, number, entry);
    for (const { cache, expiry } of this.expired) cache.expire(expiry);
    for (const { topic, event } of this.emitted) if (topic.isCoalesced) this.sink.emit(topic, event);
    for (const { org, name, at, amount } of this.counted) this.sink.count(org, name, at, amount);
    this.forget();
  }

  private undo(): void {
    for (const { cell, before } of this.written.reverse()) cell.held = before;
    this.forget();
  }

  private forget(): void {
    // Popping keeps each array's storage, where setting its length to 0 would free it after every step.
    while (this.written.pop());
    while (this.appended.pop());
    while (this.expired.pop());
    while (this.emitted.pop());
    while (this.counted.pop());
  }

  get<Row>(table: Table<Row>, key: string): Row | undefined {
    return this.state.table(table).get(key);
  }

  need(table: Table, keys: string[]): void {
    const cache = this.state.table(table);
    if (keys.filter((key) => !cache.want(key)).length > 0) throw NOT_LOADED;
  }

  entries<Row>(table: Table<Row>): [string, Row][] {
    return this.state.table(table).entries();
  }

  set<Row>(table: Table<Row>, key: string, row: Row | null): void {
    const cache = this.state.table<unknown>(table);
    const cell = cache.cellOf(key);
    this.written.push({ cache, cell, before: cell.held });
    cell.held = row;
  }

  delete(table: Table, key: string): void {
    this.set(table, key, null);
  }

  segment<Entry, Index extends Segment<Entry>>(timeline: Timeline<Entry, Index>, scope: string, number: number) {
    return this.state.timeline(timeline).get(scope, number);
  }

  append<Entry>(timeline: Timeline<Entry>, scope: string, at: number, entry: Entry): void {
    const cache = this.state.timeline<unknown, Segment>(timeline);
    const number = segmentOf(at);
    // If the segment must be loaded first, the step can still be undone now.
    cache.get(scope, number);
    this.appended.push({ cache, scope, number, entry });
  }

  expire(timeline: Timeline, expiry: Expiry): void {
    this.expired.push({ cache: this.state.timeline(timeline), expiry });
  }

  emit<Event>(topic: Topic<Event>, event: Event): void {
    this.emitted.push({ topic, event });
  }

  count(org: string, name: string, at: number, amount = 1): void {
    this.counted.push({ org, name, at, amount });
  }

  call<Request>(service: Service<Request, unknown>, request: Request): void {
    addPendingCall(this, { service: service.name, request, origin: this.from, attempt: null });
  }

  owns(route: string): boolean {
    return this.partitioner.of(route) === this.partition;
  }
}
