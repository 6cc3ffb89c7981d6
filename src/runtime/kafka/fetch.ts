import { groupBy } from '../group-by.js';
import type { Cursor, Shard } from '../log.js';
import { PAGE_BYTES } from './batch-layout.js';
import { type Cluster, shardKey } from './cluster.js';
import { allFinished } from './failures.js';
import { byTopic, Decoder, errorFromCode, fetchRequest } from './protocol.js';
import type { AbortedTransaction } from './read-batches.js';

const READ_UNCOMMITTED = 0;
const EDGES = { start: -2, end: -1 };

export interface Fetched {
  errorCode: number;
  highWatermark: number;
  lastStableOffset: number;
  aborted: AbortedTransaction[];
  batches: Buffer;
}

export interface FetchResponse {
  clientSideThrottleTime: number;
  shards: Map<string, Fetched>;
}

/** One read-committed fetch from one broker. The batches are left as bytes. */
export function fetchFrom(cluster: Cluster, address: string, cursors: Cursor[], waitMs: number, stop: AbortSignal) {
  const request = fetchRequest({
    replicaId: -1,
    maxWaitTime: Math.ceil(waitMs),
    minBytes: 1,
    maxBytes: Math.min(cursors.length, 1024) * PAGE_BYTES,
    topics: byTopic(cursors, ({ partition, from }) => ({ partition, fetchOffset: from, maxBytes: PAGE_BYTES })),
  });
  const response = { decode: decodeFetch, parse: (data: FetchResponse) => data };
  return cluster.exchange(address, () => ({ request, response }), { stop, holdMs: waitMs });
}

/** Version 11 of the response. */
function decodeFetch(payload: Buffer): FetchResponse {
  const decoder = new Decoder(payload);
  const readLong = () => Number(decoder.readInt64());
  const clientSideThrottleTime = decoder.readInt32();
  const errorCode = decoder.readInt16();
  if (errorCode) throw errorFromCode(errorCode);
  decoder.readInt32(); // session
  const shards = new Map<string, Fetched>();
  decoder.readArray(() => {
    const topic = decoder.readString();
    decoder.readArray(() => {
      const partition = decoder.readInt32();
      const head = { errorCode: decoder.readInt16(), highWatermark: readLong(), lastStableOffset: readLong() };
      readLong(); // log start
      const aborted = decoder.readArray(() => ({ producerId: readLong(), firstOffset: readLong() }));
      decoder.readInt32(); // preferred replica
      const batches = decoder.readBytes() ?? Buffer.alloc(0);
      shards.set(shardKey({ topic, partition }), { ...head, aborted, batches });
    });
  });
  return { clientSideThrottleTime, shards };
}

/**
 * The first offset or the high watermark of each shard; or, for a time, the first offset taken since, else -1. A leader
 * refuses while its watermark may still be stale.
 */
export async function listOffsets(
  cluster: Cluster,
  shards: Shard[],
  edge: keyof typeof EDGES | number,
  stop?: AbortSignal,
): Promise<number[]> {
  const offsets = new Map<string, number>();
  const timestamp = typeof edge === 'number' ? edge : EDGES[edge];
  await allFinished(
    [...groupBy(shards, (shard) => cluster.leaderOf(shard))].map(async ([address, led]) => {
      const topics = byTopic(led, ({ partition }) => ({ partition, timestamp }));
      const fields = { isolationLevel: READ_UNCOMMITTED, topics };
      const { responses } = await cluster.send(address, 'ListOffsets', fields, { stop });
      for (const { topic, partitions } of responses) {
        for (const { partition, offset } of partitions) offsets.set(shardKey({ topic, partition }), Number(offset));
      }
    }),
  );
  return shards.map((shard) => offsets.get(shardKey(shard)) as number);
}
