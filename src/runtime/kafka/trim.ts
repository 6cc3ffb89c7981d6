import { groupBy } from '../group-by.js';
import type { Cursor } from '../log.js';
import { SECOND_MS } from '../time.js';
import type { Cluster } from './cluster.js';
import { listOffsets } from './fetch.js';
import { byTopic, errorFromCode, exchangeOf, unparsed } from './protocol.js';

const DELETION_TIMEOUT_MS = 10 * SECOND_MS;

/** Kafka's own retention would delete by age alone, whether or not a stage has read the records. */
export async function trim(cluster: Cluster, unprefixed: Cursor[], beforeMs: number): Promise<void> {
  const cursors = unprefixed.map((cursor) => ({ ...cursor, topic: cluster.options.prefix + cursor.topic }));
  await cluster.persist(async () => {
    const starts = await listOffsets(cluster, cursors, 'start');
    const young = await listOffsets(cluster, cursors, Math.max(0, beforeMs));
    const cuts = cursors.flatMap((cursor, index) => {
      const from = (young[index] as number) < 0 ? cursor.from : Math.min(cursor.from, young[index] as number);
      return from > (starts[index] as number) ? [{ ...cursor, from }] : [];
    });
    for (const [address, led] of groupBy(cuts, (cut) => cluster.leaderOf(cut))) {
      const topics = byTopic(led, ({ partition, from }) => ({ partition, offset: from }));
      const fields = { topics, timeout: DELETION_TIMEOUT_MS };
      const answer = await cluster.exchange(
        address,
        (versions) => unparsed(exchangeOf(versions, 'DeleteRecords', fields)),
        { holdMs: DELETION_TIMEOUT_MS },
      );
      const refused = answer.topics.flatMap(({ partitions }) => partitions).find(({ errorCode }) => errorCode);
      if (refused) throw errorFromCode(refused.errorCode);
    }
  });
}
