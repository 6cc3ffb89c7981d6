import { groupBy } from '../group-by.js';
import { SECOND_MS } from '../time.js';
import { type Cluster, shardKey } from './cluster.js';
import { allFinished } from './failures.js';
import type { Lane } from './outbox.js';
import { apiKeys, byTopic, Encoder, errorFromCode, produceResponse } from './protocol.js';
import type { Batch } from './write-batches.js';

const ALL_REPLICAS = -1;
const REPLICATION_TIMEOUT_MS = 10 * SECOND_MS;
/** Keeps a request of the largest batches below a broker's default limit of 100 MiB. */
const LANES_PER_REQUEST = 16;

const nextBatch = (lane: Lane) => lane.batches[lane.baseOffsets.length] as Batch;

/**
 * Sends sealed batches until all have landed, one at a time for each shard. A retry resends the same bytes, and only
 * those that have no answer yet, so a change of leader neither loses nor repeats a batch.
 */
export async function produce(cluster: Cluster, transactionalId: string | null, lanes: Lane[], stop?: AbortSignal) {
  const unsent = () => lanes.filter((lane) => lane.baseOffsets.length < lane.batches.length);
  while (unsent().length > 0) {
    await cluster.persist(() => {
      const byLeader = [...groupBy(unsent(), (lane) => cluster.leaderOf(lane))];
      return allFinished(
        byLeader.map(([address, led]) =>
          send(cluster, address, transactionalId, led.slice(0, LANES_PER_REQUEST), stop),
        ),
      );
    }, stop);
  }
}

async function send(cluster: Cluster, address: string, id: string | null, lanes: Lane[], stop?: AbortSignal) {
  const request = { apiKey: apiKeys.Produce, apiVersion: 7, parts: encodeProduce(id, lanes) };
  const { topics } = await cluster.exchange(address, () => ({ request, response: produceResponse }), { stop });
  let failure: Error | undefined;
  for (const lane of lanes) {
    const answer = topics
      .find(({ topicName }) => topicName === lane.topic)
      ?.partitions.find(({ partition }) => partition === lane.partition);
    if (answer?.errorCode === 0) lane.baseOffsets.push(Number(answer.baseOffset));
    else {
      failure = errorFromCode(answer?.errorCode ?? -1);
      failure.message = `${shardKey(lane)}: ${failure.message}`;
    }
  }
  if (failure) throw failure;
}

function encodeProduce(transactionalId: string | null, lanes: Lane[]): Buffer[] {
  const topics = byTopic(lanes, (lane) => lane);
  const head = new Encoder(1).writeString(transactionalId).writeInt16(ALL_REPLICAS).writeInt32(REPLICATION_TIMEOUT_MS);
  const parts = [head.writeInt32(topics.length).buffer];
  for (const { topic, partitions } of topics) {
    parts.push(new Encoder(1).writeString(topic).writeInt32(partitions.length).buffer);
    for (const lane of partitions) {
      const batch = nextBatch(lane);
      parts.push(new Encoder(8).writeInt32(lane.partition).writeInt32(batch.size).buffer, ...batch.parts);
    }
  }
  return parts;
}
