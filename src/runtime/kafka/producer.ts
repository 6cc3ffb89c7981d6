import { type Cluster, type Coordinated, shardKey } from './cluster.js';
import { allFinished, Unreachable } from './failures.js';
import type { Lane } from './outbox.js';
import { produce } from './produce.js';
import { type Apis, byTopic, type ProducerId } from './protocol.js';
import { seal } from './write-batches.js';

const SEQUENCE_LIMIT = 2 ** 31;

export type GroupOffsets = Pick<Apis['TxnOffsetCommit'][0], 'groupId' | 'topics'>;

/** Numbers the batches of one producer epoch. After any error it must be dropped. */
class Sequencer {
  readonly #next = new Map<string, number>();

  constructor(private readonly producer: ProducerId) {}

  seal(lanes: Lane[], isTransactional: boolean): void {
    for (const lane of lanes) {
      let sequence = this.#next.get(shardKey(lane)) ?? 0;
      for (const batch of lane.batches) {
        seal(batch, this.producer, sequence, isTransactional);
        sequence = (sequence + batch.count) % SEQUENCE_LIMIT;
      }
      this.#next.set(shardKey(lane), sequence);
    }
  }
}

export interface Producer {
  /** It may write no more, and must be replaced. */
  readonly isSpent: boolean;
  write(lanes: Lane[]): Promise<void>;
}

/** Writes each batch exactly once, outside any transaction. */
export async function openIdempotent(cluster: Cluster): Promise<Producer> {
  const fields = { transactionalId: null, transactionTimeout: -1 };
  const id = await cluster.persist(() => cluster.askAny((address) => cluster.send(address, 'InitProducerId', fields)));
  const sequencer = new Sequencer(id);
  return {
    isSpent: false,
    write(lanes) {
      sequencer.seal(lanes, false);
      return produce(cluster, null, lanes);
    },
  };
}

/** One epoch of a transactional id. */
export class TransactionalProducer implements Producer {
  isSpent = false;
  readonly #sequencer: Sequencer;

  private constructor(
    private readonly cluster: Cluster,
    private readonly id: ProducerId & { transactionalId: string },
  ) {
    this.#sequencer = new Sequencer(id);
  }

  /** One attempt. When it succeeds, every earlier holder of the id is fenced, and its last transaction has ended. */
  static async fence(cluster: Cluster, transactionalId: string, timeoutMs: number, stop?: AbortSignal) {
    const fields = { transactionalId, transactionTimeout: timeoutMs };
    const of: Coordinated = ['transaction', transactionalId];
    const { producerId, producerEpoch } = await cluster.askCoordinator(of, 'InitProducerId', fields, { stop });
    return new TransactionalProducer(cluster, { transactionalId, producerId, producerEpoch });
  }

  /** One whole transaction. */
  async write(lanes: Lane[], offsets?: GroupOffsets, stop?: AbortSignal): Promise<void> {
    if (this.isSpent) throw new Error('the last transaction ended in doubt');
    const { cluster, id } = this;
    const coordinator: Coordinated = ['transaction', id.transactionalId];
    const ask = <Api extends keyof Apis>(of: Coordinated, api: Api, fields: Apis[Api][0]) =>
      cluster.persist(() => cluster.askCoordinator(of, api, fields, { stop }), stop);
    const sendOffsets = async ({ groupId, topics }: GroupOffsets) => {
      await ask(coordinator, 'AddOffsetsToTxn', { ...id, groupId });
      await ask(['group', groupId], 'TxnOffsetCommit', { ...id, groupId, topics });
    };

    // Kafka would commit whatever part of a failed transaction had arrived, along with the next.
    this.isSpent = true;
    this.#sequencer.seal(lanes, true);
    const topics = byTopic(lanes, (lane) => lane.partition);
    if (topics.length > 0) await ask(coordinator, 'AddPartitionsToTxn', { ...id, topics });
    await allFinished([produce(cluster, id.transactionalId, lanes, stop), ...(offsets ? [sendOffsets(offsets)] : [])]);
    this.isSpent = await this.#end(coordinator, stop);
  }

  /** Says whether a request went unanswered. It could still arrive, and end this epoch's next transaction halfway. */
  async #end(coordinator: Coordinated, stop?: AbortSignal): Promise<boolean> {
    let isAstray = false;
    await this.cluster.persist(async () => {
      try {
        await this.cluster.askCoordinator(coordinator, 'EndTxn', { ...this.id, transactionResult: true }, { stop });
      } catch (error) {
        isAstray ||= error instanceof Unreachable;
        throw error;
      }
    }, stop);
    return isAstray;
  }
}
