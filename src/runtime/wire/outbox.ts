import { BadEvent } from '../errors.js';
import { MAX_RECORD_BYTES, type NewRecord, type Write } from '../log.js';
import type { Partitioner } from '../partitioner.js';
import type { Topic } from '../topic.js';
import { codecOf, LEAST_ROOM_BYTES } from './codec.js';
import { SlabRecord, Slabs } from './slabs.js';
import type { Wire } from './wire.js';

/** Gathers events as records, by topic and partition, until they are taken for a commit. */
export class Outbox {
  /** Roughly what has gathered since the last `take`. */
  bytes = 0;
  private readonly lanes = new Map<Topic, Lane[]>();
  private readonly slabs = new Slabs();

  constructor(
    private readonly wire: Wire,
    private readonly partitioner: Partitioner,
    private readonly ownPartition = 0,
  ) {}

  /** Throws `BadEvent`, and adds nothing, if the event is larger than `maxBytes`. */
  add<Event>(topic: Topic<Event>, event: Event, maxBytes = MAX_RECORD_BYTES): void {
    const route = topic.route?.(event);
    const lane = this.laneOf(topic, route);
    const key = topic.key?.(event) ?? route ?? null;
    if (topic.isCoalesced) lane.latest.set(key, event);
    else this.bytes += lane.add(event, key, maxBytes);
  }

  /** Takes back the event that was added last. */
  retract<Event>(topic: Topic<Event>, event: Event): void {
    this.bytes -= this.laneOf(topic, topic.route?.(event)).retract(event);
  }

  take(): Write[] {
    this.bytes = 0;
    const writes = [...this.lanes.values()]
      .flat()
      .map((lane) => lane.take())
      .filter((write) => write.records.length > 0);
    this.slabs.lend();
    return writes;
  }

  /** The records of the last `take` are no longer needed, and their bytes may be written over. */
  recycle(): void {
    this.slabs.takeBack();
  }

  private laneOf(topic: Topic, route: string | undefined): Lane {
    const partition = topic.isBroadcast ? 0 : route === undefined ? this.ownPartition : this.partitioner.of(route);
    let lanes = this.lanes.get(topic);
    if (!lanes) {
      lanes = [];
      this.lanes.set(topic, lanes);
    }
    lanes[partition] ??= new Lane(topic, partition, this.wire.headerOf(topic), String(this.ownPartition), this.slabs);
    return lanes[partition];
  }
}

/** Encodes straight into slabs, so that an event costs no allocation and no copy. */
class Lane {
  /** A coalesced topic's events, which are encoded only when they are taken. */
  readonly latest = new Map<string | null, unknown>();
  private records: NewRecord[] = [];
  private slab = Slabs.first();
  /** The bytes from `start` to `end` are not in a record yet. */
  private start = 0;
  private end = 0;
  private readonly codec;

  constructor(
    private readonly topic: Topic,
    private readonly partition: number,
    private readonly header: Buffer,
    /** The key of a pack, by which a merge tells the writers apart. */
    private readonly writer: string,
    private readonly slabs: Slabs,
  ) {
    this.codec = codecOf<unknown>(topic.definition);
  }

  add(event: unknown, key: string | null, maxBytes: number): number {
    if (this.end + LEAST_ROOM_BYTES > this.slab.length) this.turnSlab(0);
    const size = this.codec.write(event, this.slab, this.end, this.header) - this.end;
    if (size > maxBytes) throw new BadEvent(`the event is over the limit of ${maxBytes / 1024} KiB`);
    if (this.end + size > this.slab.length) {
      this.turnSlab(size);
      this.codec.write(event, this.slab, 0, this.header);
    }
    this.end += size;
    if (!this.topic.isPacked) this.cut(key);
    return size;
  }

  retract(event: unknown): number {
    const size = this.codec.write(event, Buffer.alloc(0), 0, this.header);
    this.cut();
    const { key, value } = this.records.pop() as NewRecord & { value: Buffer };
    if (value.length > size) this.records.push({ key, value: value.subarray(0, -size) });
    return size;
  }

  take(): Write {
    for (const [key, event] of this.latest) this.add(event, key, MAX_RECORD_BYTES);
    this.latest.clear();
    this.cut();
    const { records } = this;
    this.records = [];
    return { topic: this.topic.name, partition: this.partition, records };
  }

  private turnSlab(leastBytes: number): void {
    this.cut();
    this.slab = this.slabs.after(this.slab, leastBytes);
    this.start = this.end = 0;
  }

  private cut(key: string | null = this.writer): void {
    if (this.end > this.start) this.records.push(new SlabRecord(key, this.slab, this.start, this.end));
    this.start = this.end;
  }
}
