import type { Log, LogRecord, Offsets, Page } from '../log.js';
import type { Merging } from '../stage.js';
import type { InputRange } from '../system-topics.js';
import type { Item } from '../task/processor.js';
import { MINUTE_MS } from '../time.js';
import { Lane, writerOf } from './lane.js';
import { Writers } from './writers.js';

/** With more than this held, the earliest event goes on without waiting. */
export const MOST_HELD_BYTES = 32 * 1024 * 1024;
/** An event that was written this soon after its own time is live, and waits for nothing. */
const LIVE_MS = MINUTE_MS;
/** Sets a writer's position apart from a topic's, among a task's offsets. */
const WRITER_MARK = '@';

export interface MergeParts {
  log: Log;
  topic: string;
  partition: number;
  merging: Merging;
  /** The task's own. The merge keeps its writers' positions in them. */
  offsets: Offsets;
  unpack(pack: LogRecord): Item[];
}

export function isWriterPosition(name: string): boolean {
  return name.includes(WRITER_MARK);
}

/**
 * Takes the events that several tasks wrote to one partition by their own time, and each writer's in its order. In a
 * backfill those tasks run months apart, and without this the race between them would decide which signal comes first.
 */
export class Merge {
  readTo: number;
  /** Whether the earliest event is waiting for a writer that has nothing here. */
  isWaiting = false;
  private readonly lanes: Lane<Item>[];
  private readonly writers: Writers;
  private bytes = 0;
  private end = 0;

  constructor(private readonly parts: MergeParts) {
    const { log, topic, partition, merging, offsets, unpack } = parts;
    this.readTo = offsets[topic] ?? 0;
    this.lanes = Array.from({ length: log.partitions }, () => new Lane(unpack));
    this.writers = new Writers(log, { topic, partition }, merging);
  }

  get isEmpty(): boolean {
    return this.lanes.every(({ packs }) => packs.length === 0);
  }

  /** Whether it has events that may go. It reads no further until they have, and so holds only what it must. */
  get isReady(): boolean {
    return !this.isWaiting && !this.isEmpty;
  }

  /** Everything below this is processed. */
  get doneTo(): number {
    return Math.min(this.readTo, ...this.lanes.map(({ packs }) => packs[0]?.offset ?? this.readTo));
  }

  /** How many offsets were left to process when it last read. */
  get lag(): number {
    return this.end - this.doneTo;
  }

  hold({ records, next, end }: Page): void {
    this.end = end;
    const { offsets } = this.parts;
    for (const pack of records) {
      const writer = this.writerOf(pack);
      const [offsetName, takenName] = this.namesOf(writer);
      const lane = this.lanes[writer] as Lane<Item>;
      // A task that starts again reads from its slowest writer's position.
      if (pack.offset < Math.max(this.readTo, offsets[offsetName] ?? 0)) continue;
      if (pack.offset === offsets[offsetName]) lane.taken = offsets[takenName] ?? 0;
      lane.packs.push(pack);
      this.bytes += pack.value?.length ?? 0;
      this.writers.heardFrom(writer);
    }
    this.readTo = Math.max(this.readTo, next);
    this.writers.clear(this.readTo);
  }

  /** Asks the log about the writers that are waited for. */
  look(): Promise<void> {
    return this.writers.look(this.readTo);
  }

  /** Up to so many events that may go now, the ranges that name them in a receipt, and how many packs they finish. */
  take(most: number): { items: Item[]; ranges: InputRange[]; packs: number } {
    const items: Item[] = [];
    const ranges: InputRange[] = [];
    const moved = new Map<number, number>();
    let packs = 0;
    while (items.length < most) {
      const writer = this.next();
      const lane = this.lanes[writer];
      this.isWaiting = !lane && !this.isEmpty;
      if (!lane) break;

      const pack = lane.packs[0] as LogRecord;
      const through = lane.taken + 1;
      lane.take(through, items);
      const isFinished = lane.packs[0] !== pack;
      if (isFinished) {
        this.bytes -= pack.value?.length ?? 0;
        packs++;
      }
      moved.set(writer, isFinished ? pack.offset + 1 : pack.offset);
      const last = ranges.at(-1);
      if (last?.from === pack.offset) last.through = through;
      else ranges.push({ topic: this.parts.topic, from: pack.offset, to: pack.offset + 1, through });
    }
    for (const [writer, offset] of moved) {
      const [offsetName, takenName] = this.namesOf(writer);
      this.parts.offsets[offsetName] = offset;
      this.parts.offsets[takenName] = this.lanes[writer]?.taken ?? 0;
    }
    return { items, ranges, packs };
  }

  /** The writer whose event goes next, or -1. A steady flow of older events, each waiting a little, starves no other. */
  private next(): number {
    const writer = this.earliest(false);
    const lane = this.lanes[writer];
    if (!lane || this.isUrgent(lane) || !this.mustWait(lane)) return writer;
    return this.earliest(true);
  }

  /** The writer whose next event is the earliest, or -1. */
  private earliest(mustBeUrgent: boolean): number {
    let [writer, leastMs] = [-1, Number.POSITIVE_INFINITY];
    for (let each = 0; each < this.lanes.length; each++) {
      const lane = this.lanes[each] as Lane<Item>;
      if (lane.packs.length === 0 || (mustBeUrgent && !this.isUrgent(lane))) continue;
      const ms = this.timeOf(lane);
      if (ms < leastMs) [writer, leastMs] = [each, ms];
    }
    return writer;
  }

  private isUrgent(lane: Lane<Item>): boolean {
    const { offset, timestampMs } = lane.packs[0] as LogRecord;
    return this.timeOf(lane) > timestampMs - LIVE_MS || offset < this.writers.overdueBelow;
  }

  private mustWait(lane: Lane<Item>): boolean {
    const { offset } = lane.packs[0] as LogRecord;
    // A corrupt pack became a dead letter as it was opened, and must be passed in the same commit.
    if (lane.items.length === 0 || this.bytes > MOST_HELD_BYTES) return false;
    return this.lanes.some(({ packs }, writer) => packs.length === 0 && offset >= this.writers.clearedBelow(writer));
  }

  private timeOf({ items, taken }: Lane<Item>): number {
    const item = items[taken];
    return item ? this.parts.merging.timeOf(item.event) : Number.NEGATIVE_INFINITY;
  }

  private writerOf(pack: LogRecord): number {
    const writer = writerOf(pack);
    return this.lanes[writer] ? writer : 0;
  }

  private namesOf(writer: number): [offset: string, taken: string] {
    const name = `${this.parts.topic}${WRITER_MARK}${writer}`;
    return [name, `${name}+`];
  }
}
