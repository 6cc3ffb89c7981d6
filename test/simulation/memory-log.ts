import type { Cursor, LogRecord, Offsets, Page, Write } from '../../src/runtime/log.js';
import { TOPIC_SPECS } from '../../topology/stages.js';

export interface Written extends LogRecord {
  topic: string;
  partition: number;
  /** The task that committed it, if one did. */
  writer: string | null;
}

/** Partitions in memory. As on Kafka, a transaction leaves a gap for its marker, and an aborted one for its records. */
export class MemoryLog {
  /** All that was ever committed, in order, compacted or not. */
  readonly history: Written[] = [];
  readonly settled = new Map<string, Offsets>();
  private readonly shards = new Map<string, { records: Written[]; end: number }[]>();

  constructor(
    readonly partitions: number,
    private readonly now: () => number,
  ) {
    for (const { name, isBroadcast } of TOPIC_SPECS) {
      this.shards.set(
        name,
        Array.from({ length: isBroadcast ? 1 : partitions }, () => ({ records: [], end: 0 })),
      );
    }
  }

  ends(topics: string[]): Record<string, number[]> {
    return Object.fromEntries(topics.map((topic) => [topic, this.shards.get(topic).map(({ end }) => end)]));
  }

  hasMore({ topic, partition, from }: Cursor): boolean {
    return from < this.shards.get(topic)[partition].end;
  }

  read({ topic, partition, from }: Cursor, mostRecords: number): Page {
    const { records, end } = this.shards.get(topic)[partition];
    let first = records.length;
    while (first > 0 && records[first - 1].offset >= from) first--;
    const last = first + mostRecords;
    return { records: records.slice(first, last), next: records[last]?.offset ?? end, end };
  }

  commit(writes: Write[], writer: string | null): number[] {
    const copy = (bytes: Buffer | string | null) => (bytes === null ? null : Buffer.from(bytes));
    return writes.map(({ topic, partition, records }) => {
      const shard = this.shards.get(topic)[partition];
      for (const { key, value } of records) {
        const where = { topic, partition, writer, offset: shard.end++, timestampMs: this.now() };
        const written = { ...where, key: copy(key), value: copy(value) };
        shard.records.push(written);
        this.history.push(written);
      }
      return shard.end++;
    });
  }

  abort(writes: Write[]): void {
    for (const { topic, partition, records } of writes) this.shards.get(topic)[partition].end += records.length + 1;
  }

  compact(topic: string, partition: number): void {
    const shard = this.shards.get(topic)[partition];
    const latest = new Map(shard.records.map((record) => [String(record.key), record]));
    shard.records = shard.records.filter((record) => latest.get(String(record.key)) === record);
  }
}
