import { randomUUID } from 'node:crypto';
import type { Write } from '../log.js';
import { withResolvers } from '../resolvers.js';
import { MINUTE_MS, SECOND_MS } from '../time.js';
import type { Cluster } from './cluster.js';
import { errorType } from './failures.js';
import { Outbox } from './outbox.js';
import { openIdempotent, type Producer, TransactionalProducer } from './producer.js';

/** Nobody fences a killed writer, so its open transaction holds back every reader until this has passed. */
const TRANSACTION_TIMEOUT_MS = 10 * SECOND_MS;
const LONGEST_TIMEOUT_MS = 5 * MINUTE_MS;

/**
 * Nobody shares the id, so these mean that nothing was written and a new epoch will do: the broker gave up on the
 * transaction or the id, or a stray copy of an old batch upset its count.
 */
const EXPIRED = new Set<unknown>([
  'INVALID_PRODUCER_EPOCH',
  'INVALID_PRODUCER_ID_MAPPING',
  'INVALID_TXN_STATE',
  'OUT_OF_ORDER_SEQUENCE_NUMBER',
]);

interface Call {
  writes: Write[];
  resolve(ends: number[]): void;
  reject(error: unknown): void;
}

/** Appends from outside any task. Calls that arrive during one write all share the next. */
export class Appender {
  readonly #transactionalId: string;
  readonly #waiting: Call[] = [];
  readonly #producers: { idempotent?: Producer; transactional?: Producer } = {};
  #isWriting = false;

  constructor(private readonly cluster: Cluster) {
    this.#transactionalId = `${cluster.options.prefix}append.${randomUUID()}`;
  }

  append(writes: Write[]): Promise<number[]> {
    const { promise, resolve, reject } = withResolvers<number[]>();
    this.#waiting.push({ writes, resolve, reject });
    if (!this.#isWriting) void this.#drain();
    return promise;
  }

  async #drain(): Promise<void> {
    this.#isWriting = true;
    while (this.#waiting.length > 0) {
      const calls = this.#waiting.splice(0);
      try {
        const ends = await this.#write(calls.flatMap((call) => call.writes));
        for (const call of calls) call.resolve(ends.splice(0, call.writes.length));
      } catch (error) {
        for (const call of calls) call.reject(error);
      }
    }
    this.#isWriting = false;
  }

  async #write(writes: Write[]): Promise<number[]> {
    for (let timeoutMs = TRANSACTION_TIMEOUT_MS; ; timeoutMs = Math.min(timeoutMs * 2, LONGEST_TIMEOUT_MS)) {
      const outbox = new Outbox(writes, this.cluster.options.prefix);
      const batchCount = outbox.lanes.reduce((sum, lane) => sum + lane.batches.length, 0);
      if (batchCount === 0) return outbox.ends();
      // One batch is atomic by itself.
      const kind = batchCount === 1 ? 'idempotent' : 'transactional';
      const producer = this.#producers[kind] ?? (await this.#open(kind, timeoutMs));
      this.#producers[kind] = undefined;
      try {
        await producer.write(outbox.lanes);
        if (!producer.isSpent) this.#producers[kind] = producer;
        return outbox.ends();
      } catch (error) {
        if (!EXPIRED.has(errorType(error))) throw error;
      }
    }
  }

  #open(kind: 'idempotent' | 'transactional', timeoutMs: number): Promise<Producer> {
    if (kind === 'idempotent') return openIdempotent(this.cluster);
    return this.cluster.persist(() => TransactionalProducer.fence(this.cluster, this.#transactionalId, timeoutMs));
  }
}
