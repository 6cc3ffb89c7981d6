import { UsageError } from '../../runtime/errors.js';
import type { Log, LogRecord, Page, Reader, Shard } from '../../runtime/log.js';
import { eventsOf, partitionsOf, type Stored, storedIn } from '../../runtime/read-topic.js';
import { type InputRange, type Receipt, receipts } from '../../runtime/system-topics.js';
import type { Topic } from '../../runtime/topic.js';
import type { Wire } from '../../runtime/wire/wire.js';

/** Few enough that decoded events die young. */
export const EVENTS_AT_A_TIME = 512;
/** A record of a packed topic holds up to a thousand events. */
const PACKS_AT_A_TIME = 1;
const WAIT_MS = 500;

export interface RecordingParts {
  log: Log;
  wire: Wire;
  stop: AbortSignal;
}

/** A log, for reading only, as far as it reached when it was opened. */
export class Recording {
  private constructor(
    private readonly parts: RecordingParts,
    private readonly reader: Reader,
    private readonly ends: Record<string, number[]>,
  ) {}

  /** Each group's ends are taken together, and no earlier than those of the group before. */
  static async open(parts: RecordingParts, ...groups: Topic[][]): Promise<Recording> {
    const ends = {};
    for (const topics of groups) Object.assign(ends, await parts.log.ends(topics.map(({ name }) => name)));
    return new Recording(parts, parts.log.reader(), ends);
  }

  get partitions(): number {
    return this.parts.log.partitions;
  }

  endOf(topic: Topic, partition: number): number {
    return this.ends[topic.name]?.[partition] ?? 0;
  }

  /** What a task in that partition reads of the topic. */
  tape<Event>(topic: Topic<Event>, partition: number): Tape<Event> {
    return new Tape(this.parts, this.reader, topic, topic.isBroadcast ? 0 : partition);
  }

  /** In order within each partition. */
  async *events<Event>(topic: Topic<Event>, partitions = partitionsOf(this.parts.log, topic)) {
    for (const partition of partitions) yield* this.tape(topic, partition).eventsUpTo(this.endOf(topic, partition));
  }

  async *receiptsOf(stage: string, partition: number): AsyncGenerator<Stored<Receipt>> {
    for await (const stored of this.events(receipts, [partition]))
      yield* stored.filter(({ event }) => event.stage === stage);
  }

  /**
   * What a task read, in order. A merged input was not taken in the order of its offsets, so each of its ranges is
   * given the next number in their place: `turn` is where the range ends, by that count or by offset.
   */
  async *rangesOf(stage: string, partition: number): AsyncGenerator<{ range: InputRange; turn: number }> {
    const turns = new Map<string, number>();
    for await (const { event } of this.receiptsOf(stage, partition)) {
      for (const range of event.ranges) {
        const turn = range.through === null ? range.to : (turns.get(range.topic) ?? 0) + 1;
        turns.set(range.topic, turn);
        yield { range, turn };
      }
    }
  }

  /** A prepared record's events. */
  eventsIn<Event>(topic: Topic<Event>, partition: number, record: LogRecord): Stored<Event>[] {
    return [...storedIn(this.parts.wire, topic, partition, [record])];
  }

  close(): Promise<void> {
    return this.reader.close();
  }
}

/** One partition, read from its start, each time from where the last read stopped. */
export class Tape<Event> {
  private records: LogRecord[] = [];
  private next = 0;

  constructor(
    private readonly parts: RecordingParts,
    private readonly reader: Reader,
    private readonly topic: Topic<Event>,
    private readonly partition: number,
  ) {}

  /** The wire is prepared to read them. */
  async *recordsUpTo(end: number): AsyncGenerator<LogRecord[]> {
    const most = this.topic.isPacked ? PACKS_AT_A_TIME : EVENTS_AT_A_TIME;
    for (;;) {
      while (this.records.length === 0 && this.next < end) await this.fetch(end);
      let count = 0;
      while (count < most && (this.records[count]?.offset ?? end) < end) count++;
      if (count === 0) return;
      yield this.records.splice(0, count);
    }
  }

  async *eventsUpTo(end: number): AsyncGenerator<Stored<Event>[]> {
    for await (const records of this.recordsUpTo(end))
      yield eventsOf(this.parts.wire, this.topic, this.partition, { records });
  }

  /** An open transaction is waited out, since ending early would pass for a difference. */
  private async fetch(end: number): Promise<void> {
    const { wire, stop } = this.parts;
    const shard: Shard = { topic: this.topic.name, partition: this.partition };
    const [page] = (await this.reader.read([{ ...shard, from: this.next }], WAIT_MS, stop)) as [Page];
    if (page.end < end && page.next <= this.next)
      throw new UsageError(
        `${shard.topic} ends at ${page.end} in partition ${shard.partition}, but was read up to ${end}`,
      );
    await wire.prepareToRead(page.records, stop);
    this.records = page.records;
    this.next = Math.max(this.next, page.next);
  }
}
