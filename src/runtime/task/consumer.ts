import { BadEvent, messageOf } from '../errors.js';
import type { LogRecord } from '../log.js';
import type { Partitioner } from '../partitioner.js';
import type { Position } from '../schema/fields.js';
import type { Input, Stage } from '../stage.js';
import type { State } from '../state/state.js';
import { deadLetters } from '../system-topics.js';
import { MAX_EVENT_BYTES } from '../topic.js';
import type { Wire } from '../wire/wire.js';
import { type Item, Processor, type Sink } from './processor.js';

/** Few enough that decoded events die young, enough that their rows load in one good batch. */
export const ITEMS_AT_A_TIME = 512;

export interface ConsumerParts {
  stage: Stage;
  partition: number;
  partitioner: Partitioner;
  wire: Wire;
  state: State;
  sink: Omit<Sink, 'fail'>;
}

/** Takes one task's records to its steps. A bad record becomes a dead letter; a misplaced one is forwarded. */
export class Consumer {
  private readonly processor: Processor;
  private timestampMs = 0;

  constructor(private readonly parts: ConsumerParts) {
    const { state, sink, partitioner, partition } = parts;
    const fail = ({ event, from }: Item, error: unknown) =>
      this.deadLetter(from, `the step failed: ${messageOf(error)}`, JSON.stringify(event));
    this.processor = new Processor(
      state,
      { emit: sink.emit, retract: sink.retract, count: sink.count, fail },
      partitioner,
      partition,
    );
  }

  /** The wire must be prepared to read the records. */
  async consume(input: Input, records: LogRecord[]): Promise<void> {
    for (let next = 0; next < records.length; ) {
      const items: Item[] = [];
      while (next < records.length && items.length < ITEMS_AT_A_TIME)
        this.unpack(input, records[next++] as LogRecord, items);
      await this.process(input, items);
    }
  }

  process(input: Input, items: Item[]): Promise<void> {
    return this.processor.process(input, items);
  }

  /** Adds the record's events to `items`. */
  unpack({ topic, reportsBadRecords }: Input, record: LogRecord, items: Item[] = []): Item[] {
    const { stage, partition, partitioner, wire, sink } = this.parts;
    const from = { topic: topic.name, partition: topic.isBroadcast ? 0 : partition, offset: record.offset };
    this.timestampMs = record.timestampMs;
    let events: unknown[];
    try {
      events = wire.read(topic, record);
    } catch (error) {
      if (!(error instanceof BadEvent)) throw error;
      // Every task meets a broadcast's bad record, and one reports it.
      const isMine = !topic.isBroadcast || (reportsBadRecords && partition === 0);
      if (isMine) this.deadLetter(from, error.message, record.value?.toString('utf8', 0, MAX_EVENT_BYTES) ?? '');
      return items;
    }
    const reroute = partitioner.partitions > 1 ? stage.reroutes.get(topic) : undefined;
    for (const event of events) {
      if (reroute && topic.route && !this.processor.owns(topic.route(event))) sink.emit(reroute, { from, event });
      else items.push({ event, from });
    }
    return items;
  }

  private deadLetter(position: Position, cause: string, text: string): void {
    const { stage, sink } = this.parts;
    const where = { stage: stage.name, position, file: null, line: null };
    sink.emit(deadLetters, { org: null, at: this.timestampMs, cause, ...where, text: text.slice(0, MAX_EVENT_BYTES) });
  }
}
