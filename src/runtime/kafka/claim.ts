import { setMaxListeners } from 'node:events';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ClaimOptions, Lease } from '../log.js';
import { backoffMs } from '../waiting.js';
import type { Bid } from './assignment.js';
import { CLIENT_ID } from './connection.js';
import type { Group } from './group.js';
import { KafkaLease } from './lease.js';
import { type Lapse, Membership } from './membership.js';

/** A member hears of a rebalance only in the answer to a heartbeat. One often follows another, so they start quick. */
const FIRST_HEARTBEAT_MS = 20;
const HEARTBEAT_MS = 1000;
const STANDBY_POLL_MS = 250;

/** A partition that was assigned here, until its last lease is released. */
interface Tenure {
  ending: AbortController;
  ended: Promise<void>;
}

/** Keeps one member in a stage's group, and turns its partitions into leases. Those that stay are never interrupted. */
export class Claim {
  readonly #leases = new Readable({ objectMode: true, read() {} });
  readonly #tenures = new Map<number, Tenure>();
  readonly #ending = new AbortController();
  readonly #membership: Membership;
  readonly #warm: Set<number>;
  /** The others wait to hear that a partition has been let go. */
  #hasLetGo = false;
  #failure?: unknown;

  constructor(
    private readonly group: Group,
    private readonly options: ClaimOptions,
  ) {
    this.#membership = new Membership(
      group,
      options.inputs.map((topic) => group.cluster.options.prefix + topic),
    );
    this.#warm = new Set(options.warmPartitions);
    setMaxListeners(0, this.#ending.signal);
  }

  async *leases(): AsyncIterable<Lease> {
    const { stop } = this.options;
    if (stop.aborted) return;
    const end = () => this.#ending.abort();
    stop.addEventListener('abort', end);
    void this.#run();
    try {
      yield* this.#leases;
      if (this.#failure) throw this.#failure;
    } finally {
      stop.removeEventListener('abort', end);
      end();
    }
  }

  async #run(): Promise<void> {
    const { signal } = this.#ending;
    try {
      while (this.options.isStandby && (await this.group.clientIds(signal)).some((id) => id !== CLIENT_ID)) {
        await sleep(STANDBY_POLL_MS, undefined, { signal });
      }
      for (;;) if ((await this.#serveGeneration(signal)) === 'expelled') await this.#endTenures();
    } catch (error) {
      this.#fail(error, signal);
    }
    await this.#endTenures();
    await this.#membership.leave();
    this.#leases.push(null);
  }

  async #serveGeneration(stop: AbortSignal): Promise<Lapse> {
    this.#hasLetGo = false;
    const held = [...this.#tenures.keys()];
    const bid: Bid = { process: CLIENT_ID, isStandby: this.options.isStandby, held, warm: [...this.#warm] };
    const share = await this.#membership.join(bid, stop);
    if (typeof share === 'string') return share;

    for (const [partition, { ending }] of this.#tenures) if (!share.includes(partition)) ending.abort();
    for (const partition of share) if (!this.#tenures.has(partition)) this.#beginTenure(partition);
    const slowestMs = Math.min(HEARTBEAT_MS, this.#membership.sessionTimeoutMs / 6);
    for (let beats = 0; !this.#hasLetGo; beats++) {
      await sleep(backoffMs(beats / 2, FIRST_HEARTBEAT_MS, slowestMs), undefined, { signal: stop });
      const lapse = await this.#membership.heartbeat(stop);
      if (lapse) return lapse;
    }
    return 'rebalancing';
  }

  #beginTenure(partition: number): void {
    const ending = new AbortController();
    const ended = this.#lease(partition, ending.signal)
      .catch((error) => this.#fail(error, ending.signal))
      .then(() => {
        this.#tenures.delete(partition);
        this.#hasLetGo = true;
      });
    this.#tenures.set(partition, { ending, ended });
    this.#warm.add(partition);
  }

  async #lease(partition: number, stop: AbortSignal): Promise<void> {
    for (;;) {
      const lease = await this.group.cluster.persist(
        () => KafkaLease.take(this.group, this.options.inputs, partition, stop),
        stop,
      );
      stop.throwIfAborted();
      const revoke = () => lease.revoke();
      stop.addEventListener('abort', revoke);
      this.#leases.push(lease);
      await lease.released;
      stop.removeEventListener('abort', revoke);
      // A zombie finds out by a failed commit. It must not then fence its successor in turn.
      while (await this.#membership.heartbeat(stop)) await sleep(HEARTBEAT_MS, undefined, { signal: stop });
    }
  }

  async #endTenures(): Promise<void> {
    const tenures = [...this.#tenures.values()];
    for (const { ending } of tenures) ending.abort();
    await Promise.all(tenures.map(({ ended }) => ended));
  }

  #fail(error: unknown, stop: AbortSignal): void {
    if (stop.aborted) return;
    this.#failure ??= error;
    this.#ending.abort();
  }
}
