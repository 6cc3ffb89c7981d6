import type { Lease, Offsets, Write } from '../log.js';
import { withResolvers } from '../resolvers.js';
import { SECOND_MS } from '../time.js';
import type { Group } from './group.js';
import { Outbox } from './outbox.js';
import { TransactionalProducer } from './producer.js';

/** Long enough for a commit to outlast the election of a new leader. */
const TRANSACTION_TIMEOUT_MS = 30 * SECOND_MS;

export class KafkaLease implements Lease {
  readonly #released = withResolvers<void>();
  readonly #revoking = new AbortController();
  readonly revoked: AbortSignal = this.#revoking.signal;
  readonly released = this.#released.promise;

  private constructor(
    private readonly group: Group,
    private readonly inputs: string[],
    readonly partition: number,
    private readonly producer: TransactionalProducer,
  ) {}

  /** One attempt. The transactional id goes with the partition, not the process, which is what fences a zombie. */
  static async take(group: Group, inputs: string[], partition: number, stop: AbortSignal): Promise<KafkaLease> {
    const id = `${group.id}.${partition}`;
    const producer = await TransactionalProducer.fence(group.cluster, id, TRANSACTION_TIMEOUT_MS, stop);
    return new KafkaLease(group, inputs, partition, producer);
  }

  async commit(writes: Write[], settled: Offsets): Promise<number[]> {
    const outbox = new Outbox(writes, this.group.cluster.options.prefix);
    const unread = Object.fromEntries(this.inputs.map((topic) => [topic, 0]));
    const offsets = this.group.offsetsOf(this.partition, { ...unread, ...settled });
    await this.producer.write(outbox.lanes, offsets, AbortSignal.timeout(TRANSACTION_TIMEOUT_MS));
    if (this.producer.isSpent) this.revoke();
    return outbox.ends();
  }

  revoke(): void {
    this.#revoking.abort();
  }

  async release(): Promise<void> {
    this.#released.resolve();
  }
}
