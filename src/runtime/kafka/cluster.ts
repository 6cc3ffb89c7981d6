import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../errors.js';
import type { Shard } from '../log.js';
import type { Logger } from '../logger.js';
import { SECOND_MS } from '../time.js';
import { Connection, type Patience } from './connection.js';
import { errorType, isTransient, Unreachable } from './failures.js';
import type { KafkaOptions } from './options.js';
import { type Apis, type Exchange, exchangeOf, type Metadata, type Node, unparsed, type Versions } from './protocol.js';

const COORDINATOR_TYPES = { group: 0, transaction: 1 };
const LONGEST_PAUSE_MS = SECOND_MS;
const WARNING_INTERVAL_MS = 10 * SECOND_MS;

export type Coordinated = [kind: keyof typeof COORDINATOR_TYPES, id: string];

const addressOf = ({ host, port }: Node) => `${host}:${port}`;

export const shardKey = ({ topic, partition }: Shard) => `${topic}/${partition}`;

/**
 * Finds the broker for a request, and carries the request there. Each request has a connection to itself, because a
 * broker answers in order: a long poll would hold up whatever came behind it. Names here carry the prefix.
 */
export class Cluster {
  readonly #open = new Set<Connection>();
  readonly #idle = new Map<string, Connection[]>();
  readonly #coordinators = new Map<string, string>();
  #leaders = new Map<string, string | undefined>();
  /** Every broker heard of. The one that last answered is first. */
  #addresses: string[];
  #refreshing?: Promise<Metadata>;
  #closed?: Error;
  #warnedMs = 0;

  constructor(
    readonly options: KafkaOptions,
    private readonly topics: string[],
    readonly logger: Logger,
  ) {
    this.#addresses = options.brokers;
  }

  async exchange<Response>(
    address: string,
    build: (versions: Versions) => Exchange<Response>,
    patience: Patience = {},
  ): Promise<Response> {
    if (this.#closed) throw this.#closed;
    const connection = this.#takeIdle(address) ?? (await this.#connect(address, patience.stop));
    try {
      return await connection.send(build(connection.versions), patience);
    } finally {
      this.#idle.get(address)?.push(connection);
    }
  }

  send<Api extends keyof Apis>(address: string, api: Api, fields: Apis[Api][0], patience?: Patience) {
    return this.exchange(address, (versions) => exchangeOf(versions, api, fields), patience);
  }

  /** Makes a request that any broker can answer. */
  async askAny<Response>(ask: (address: string) => Promise<Response>): Promise<Response> {
    const causes: string[] = [];
    for (const address of this.#addresses) {
      try {
        const response = await ask(address);
        this.#addresses = [...new Set([address, ...this.#addresses])];
        return response;
      } catch (error) {
        if (!(error instanceof Unreachable)) throw error;
        causes.push(error.message);
      }
    }
    throw new Unreachable(causes.join('; '));
  }

  async askCoordinator<Api extends keyof Apis>(of: Coordinated, api: Api, fields: Apis[Api][0], patience?: Patience) {
    const key = of.join(' ');
    const address = this.#coordinators.get(key) ?? (await this.#findCoordinator(of, patience?.stop));
    this.#coordinators.set(key, address);
    try {
      return await this.send(address, api, fields, patience);
    } catch (error) {
      if (isTransient(error) && errorType(error) !== 'CONCURRENT_TRANSACTIONS') this.#coordinators.delete(key);
      throw error;
    }
  }

  leaderOf(shard: Shard): string {
    const address = this.#leaders.get(shardKey(shard));
    if (!address) throw new Unreachable(`${shardKey(shard)} has no leader`);
    return address;
  }

  refresh(): Promise<Metadata> {
    this.#refreshing ??= this.#readMetadata().finally(() => {
      this.#refreshing = undefined;
    });
    return this.#refreshing;
  }

  /** Repeats an attempt through an outage, until it succeeds, fails for good or is stopped. */
  async persist<Value>(attempt: () => Promise<Value>, stop?: AbortSignal): Promise<Value> {
    for (let pauseMs = 2; ; pauseMs = Math.min(pauseMs * 1.5, LONGEST_PAUSE_MS)) {
      stop?.throwIfAborted();
      try {
        return await attempt();
      } catch (error) {
        if (!isTransient(error)) throw error;
        if (pauseMs === LONGEST_PAUSE_MS) this.#warn(error);
        // A failed refresh needs no report: the next attempt meets the same cause.
        if (errorType(error) !== 'CONCURRENT_TRANSACTIONS') this.refresh().catch(() => {});
      }
      await sleep(pauseMs, undefined, { signal: stop });
      if (this.#closed) throw this.#closed;
    }
  }

  close(): void {
    this.#closed = new Error('the log is closed');
    for (const connection of this.#open) connection.destroy(this.#closed);
  }

  #takeIdle(address: string): Connection | undefined {
    const idle = this.#idle.get(address) ?? [];
    this.#idle.set(address, idle);
    for (let connection = idle.pop(); connection; connection = idle.pop()) {
      if (!connection.isBroken) return connection;
      this.#open.delete(connection);
    }
    return undefined;
  }

  async #connect(address: string, stop?: AbortSignal): Promise<Connection> {
    const connection = new Connection(address, this.options);
    this.#open.add(connection);
    try {
      await connection.open(stop);
      return connection;
    } catch (error) {
      connection.destroy(error);
      this.#open.delete(connection);
      throw error;
    }
  }

  async #findCoordinator([kind, groupId]: Coordinated, stop?: AbortSignal): Promise<string> {
    const fields = { groupId, coordinatorType: COORDINATOR_TYPES[kind] };
    const found = await this.askAny((address) => this.send(address, 'GroupCoordinator', fields, { stop }));
    return addressOf(found.coordinator);
  }

  async #readMetadata(): Promise<Metadata> {
    const fields = { topics: this.topics, allowAutoTopicCreation: false as const };
    const metadata = await this.askAny((address) =>
      this.exchange(address, (versions) => unparsed(exchangeOf(versions, 'Metadata', fields))),
    );
    const brokers = new Map(metadata.brokers.map((node) => [node.nodeId, addressOf(node)]));
    this.#addresses = [...new Set([...this.#addresses.slice(0, 1), ...brokers.values(), ...this.options.brokers])];
    this.#leaders = new Map(
      metadata.topicMetadata.flatMap(({ topic, partitionMetadata }) =>
        partitionMetadata.map(({ partitionId, leader }) => [
          shardKey({ topic, partition: partitionId }),
          brokers.get(leader),
        ]),
      ),
    );
    return metadata;
  }

  #warn(error: unknown): void {
    if (Date.now() - this.#warnedMs < WARNING_INTERVAL_MS) return;
    this.#warnedMs = Date.now();
    this.logger.warn({ cause: messageOf(error) }, 'waiting for Kafka');
  }
}
