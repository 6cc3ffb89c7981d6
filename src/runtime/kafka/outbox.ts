import { groupBy } from '../group-by.js';
import type { Shard, Write } from '../log.js';
import { shardKey } from './cluster.js';
import { type Batch, writeBatches } from './write-batches.js';

/** The batches bound for one shard, and the offset at which each has landed so far. */
export interface Lane extends Shard {
  batches: Batch[];
  baseOffsets: number[];
}

/** Writes on their way to Kafka. Those for the same shard share batches. */
export class Outbox {
  readonly #lanes = new Map<string, Lane>();

  constructor(
    private readonly writes: Write[],
    prefix: string,
  ) {
    for (const [key, group] of groupBy(writes, shardKey)) {
      const { topic, partition, records } = group[0] as Write;
      const batches = writeBatches(group.length === 1 ? records : group.flatMap((write) => write.records));
      if (batches.length > 0) this.#lanes.set(key, { topic: prefix + topic, partition, batches, baseOffsets: [] });
    }
  }

  get lanes(): Lane[] {
    return [...this.#lanes.values()];
  }

  /** The offset just past each write, once all have landed. Other producers' batches may lie between ours. */
  ends(): number[] {
    const counts = new Map<string, number>();
    return this.writes.map((write) => {
      const key = shardKey(write);
      let count = (counts.get(key) ?? 0) + write.records.length;
      counts.set(key, count);
      const { batches = [], baseOffsets = [] } = this.#lanes.get(key) ?? {};
      for (const [index, batch] of batches.entries()) {
        if (count <= batch.count) return (baseOffsets[index] as number) + count;
        count -= batch.count;
      }
      return 0;
    });
  }
}
