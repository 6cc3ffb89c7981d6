import { BadEvent } from './errors.js';
import type { Cursor, Log, LogRecord, Page } from './log.js';
import type { Topic } from './topic.js';
import type { Wire } from './wire/wire.js';

const WAIT_MS = 100;
/** A writer that died leaves a transaction open until it times out. What lies behind one cannot be read until then. */
const DEFAULT_PATIENCE_MS = 2000;
/** For a query, which nothing stops. */
export const NEVER: AbortSignal = new AbortController().signal;

export interface ReadOptions {
  stop?: AbortSignal;
  /** How long to wait at an open transaction before ending early. */
  patienceMs?: number;
}

/** Pages from the cursors up to where their partitions end now, with no consumer group. */
export async function* readToEnd<Each extends Cursor>(
  log: Log,
  cursors: Each[],
  { stop = NEVER, patienceMs = DEFAULT_PATIENCE_MS }: ReadOptions = {},
): AsyncGenerator<{ cursor: Each; page: Page }> {
  const reader = log.reader();
  try {
    let open = cursors.map((cursor) => ({ cursor, end: Number.POSITIVE_INFINITY }));
    let advancedAtMs = performance.now();
    for (let waitMs = 0; open.length > 0 && performance.now() - advancedAtMs < patienceMs; waitMs = WAIT_MS) {
      const pages = await reader.read(
        open.map(({ cursor }) => cursor),
        waitMs,
        stop,
      );
      for (const [index, shard] of open.entries()) {
        const page = pages[index] as Page;
        if (waitMs === 0) [shard.end, advancedAtMs] = [page.end, performance.now()];
        if (page.next <= shard.cursor.from) continue;
        yield { cursor: shard.cursor, page };
        shard.cursor = { ...shard.cursor, from: page.next };
        advancedAtMs = performance.now();
      }
      open = open.filter(({ cursor, end }) => cursor.from < end);
    }
  } finally {
    await reader.close();
  }
}

export function partitionsOf(log: Log, topic: Pick<Topic, 'isBroadcast'>): number[] {
  return Array.from({ length: topic.isBroadcast ? 1 : log.partitions }, (_, partition) => partition);
}

export interface Stored<Event> {
  event: Event;
  partition: number;
  record: LogRecord;
  /** Its part of the record's value: all of it, unless that is a pack. */
  start: number;
  end: number;
}

/** A page's events. A bad record is passed over: the stage that reads the topic reports it. */
export async function eventsOf<Event>(
  wire: Wire,
  topic: Topic<Event>,
  partition: number,
  page: Pick<Page, 'records'>,
): Promise<Stored<Event>[]> {
  await wire.prepareToRead(page.records, NEVER);
  return [...storedIn(wire, topic, partition, page.records)];
}

/** As `eventsOf`, but a record at a time, so that events may die young. The wire must be prepared to read them. */
export function* storedIn<Event>(wire: Wire, topic: Topic<Event>, partition: number, records: LogRecord[]) {
  for (const record of records) {
    const ends: number[] = [];
    let events: Event[] = [];
    try {
      events = wire.read(topic, record, ends);
    } catch (error) {
      if (!(error instanceof BadEvent)) throw error;
    }
    for (let index = 0, start = 0; index < events.length; index++) {
      const end = ends[index] ?? record.value?.length ?? 0;
      yield { event: events[index] as Event, partition, record, start, end } satisfies Stored<Event>;
      start = end;
    }
  }
}

/** A whole topic, a page at a time; in order within each partition. */
export async function* readTopic<Event>(
  { log, wire }: { log: Log; wire: Wire },
  topic: Topic<Event>,
  options?: ReadOptions,
): AsyncGenerator<Stored<Event>[]> {
  const cursors = partitionsOf(log, topic).map((partition) => ({ topic: topic.name, partition, from: 0 }));
  for await (const { cursor, page } of readToEnd(log, cursors, options))
    yield eventsOf(wire, topic, cursor.partition, page);
}

/** The event at one position of a topic that is not packed, if the log still has it. */
export async function readEventAt<Event>(
  { log, wire }: { log: Log; wire: Wire },
  topic: Topic<Event>,
  { partition, offset }: { partition: number; offset: number },
): Promise<Event | null> {
  for await (const { page } of readToEnd(log, [{ topic: topic.name, partition, from: offset }])) {
    const records = page.records.filter((record) => record.offset === offset);
    return (await eventsOf(wire, topic, partition, { records }))[0]?.event ?? null;
  }
  return null;
}
