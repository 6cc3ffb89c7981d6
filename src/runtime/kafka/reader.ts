import { setMaxListeners } from 'node:events';
import { groupBy } from '../group-by.js';
import type { Cursor, Page, Reader } from '../log.js';
import { withResolvers } from '../resolvers.js';
import { unlessStopped } from '../waiting.js';
import { type Cluster, shardKey } from './cluster.js';
import { allFinished, errorType, Unreachable } from './failures.js';
import { type Fetched, fetchFrom, listOffsets } from './fetch.js';
import { errorFromCode } from './protocol.js';
import { readBatches } from './read-batches.js';

const cursorKey = (cursor: Cursor) => `${shardKey(cursor)}@${cursor.from}`;

type Pages = Map<string, Page>;

export class KafkaReader implements Reader {
  readonly #closing = new AbortController();
  /** The leader at which each shard's high watermark is known to be current. */
  readonly #trustedLeaders = new Map<string, string>();
  /** Long polls that lost a race. They cannot be recalled, so the next wait takes them over. */
  readonly #polls = new Map<string, Promise<Pages>>();

  constructor(
    private readonly cluster: Cluster,
    private readonly compactedTopics: Set<string>,
  ) {
    setMaxListeners(0, this.#closing.signal);
  }

  async read(unprefixed: Cursor[], waitMs: number, stop: AbortSignal): Promise<Page[]> {
    setMaxListeners(0, stop);
    const cursors = unprefixed.map((cursor) => ({ ...cursor, topic: this.cluster.options.prefix + cursor.topic }));
    const pages = await this.cluster.persist(async () => {
      try {
        return await this.#read(cursors, waitMs, stop);
      } catch (error) {
        this.#trustedLeaders.clear();
        throw error;
      }
    }, stop);
    return cursors.map((cursor) => pages.get(cursorKey(cursor)) as Page);
  }

  async close(): Promise<void> {
    this.#closing.abort();
  }

  async #read(cursors: Cursor[], waitMs: number, stop: AbortSignal): Promise<Pages> {
    const byLeader = [...groupBy(cursors, (cursor) => this.cluster.leaderOf(cursor))];
    const isOneBroker = byLeader.length === 1;
    const fetched = await allFinished(
      byLeader.map(async ([address, led]) => {
        await this.#trust(address, led, stop);
        return this.#fetch(address, led, isOneBroker ? waitMs : 0, stop);
      }),
    );
    const pages: Pages = new Map(fetched.flatMap((some) => [...some]));
    const isIdle = cursors.every((cursor) => pages.get(cursorKey(cursor))?.next === cursor.from);
    if (byLeader.length <= 1 || waitMs === 0 || !isIdle) return pages;

    const polls = byLeader.map(([address, led]) => this.#poll(address, led, waitMs));
    for (const [key, page] of await firstOf(polls, waitMs, stop)) {
      // A poll that was taken over began before this read, and so may its watermark.
      pages.set(key, { ...page, end: Math.max(page.end, pages.get(key)?.end ?? 0) });
    }
    return pages;
  }

  /** A new leader's fetches may report a watermark below what was acknowledged. Its ListOffsets fails until then. */
  async #trust(address: string, cursors: Cursor[], stop: AbortSignal): Promise<void> {
    const doubted = cursors.filter((cursor) => this.#trustedLeaders.get(shardKey(cursor)) !== address);
    if (doubted.length === 0) return;
    await listOffsets(this.cluster, doubted, 'end', stop);
    for (const cursor of doubted) this.#trustedLeaders.set(shardKey(cursor), address);
  }

  #poll(address: string, cursors: Cursor[], waitMs: number): Promise<Pages> {
    const key = cursors.map(cursorKey).join();
    const poll =
      this.#polls.get(key) ??
      this.#fetch(address, cursors, waitMs, this.#closing.signal).finally(() => this.#polls.delete(key));
    this.#polls.set(key, poll);
    return poll;
  }

  async #fetch(address: string, cursors: Cursor[], waitMs: number, stop: AbortSignal): Promise<Pages> {
    const { shards, clientSideThrottleTime } = await fetchFrom(this.cluster, address, cursors, waitMs, stop);
    const pages: Pages = new Map();
    for (const cursor of cursors) {
      const fetched = shards.get(shardKey(cursor));
      if (!fetched) throw new Unreachable(`${address} holds back ${shardKey(cursor)} under a quota`);
      let page = await this.#pageOf(cursor, fetched, stop);
      if (page.next === cursor.from && cursor.from < fetched.lastStableOffset && !clientSideThrottleTime) {
        if (cursors.length > 1) {
          // Only the first batch of a response may be larger than a page.
          page = (await this.#fetch(address, [cursor], 0, stop)).get(cursorKey(cursor)) as Page;
        } else if (this.compactedTopics.has(cursor.topic) && fetched.batches.length === 0) {
          // Before Kafka 4, compaction may leave nothing at all at the last offsets of a log.
          page.next++;
        }
      }
      pages.set(cursorKey(cursor), page);
    }
    return pages;
  }

  async #pageOf(cursor: Cursor, fetched: Fetched, stop: AbortSignal): Promise<Page> {
    if (!fetched.errorCode) {
      return { ...(await readBatches(fetched.batches, cursor.from, fetched.aborted)), end: fetched.highWatermark };
    }
    const error = errorFromCode(fetched.errorCode);
    error.message = `${shardKey(cursor)}: ${error.message}`;
    if (errorType(error) !== 'OFFSET_OUT_OF_RANGE') throw error;
    const [start = 0] = await listOffsets(this.cluster, [cursor], 'start', stop);
    const [end = 0] = await listOffsets(this.cluster, [cursor], 'end', stop);
    // Whoever reads from 0 asks only for what there is.
    if (cursor.from > 0 && cursor.from < start)
      this.cluster.logger.warn({ ...cursor, start }, 'skipping records that were deleted');
    return { records: [], next: Math.max(cursor.from, start), end };
  }
}

function firstOf(polls: Promise<Pages>[], waitMs: number, stop: AbortSignal): Promise<Pages> {
  const { promise, resolve, reject } = withResolvers<Pages>();
  const timer = setTimeout(() => resolve(new Map()), waitMs);
  for (const poll of polls) poll.then(resolve, reject);
  return unlessStopped(promise, stop).finally(() => clearTimeout(timer));
}
