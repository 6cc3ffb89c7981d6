import { hostname } from 'node:os';
import { messageOf, UsageError } from '../errors.js';
import { SECOND_MS } from '../time.js';
import { Unreachable } from './failures.js';
import { framer } from './frames.js';
import type { KafkaOptions } from './options.js';
import {
  apiKeys,
  createSocket,
  Encoder,
  type Exchange,
  exchangeOf,
  quietLogger,
  RawConnection,
  type Versions,
} from './protocol.js';

/** The same for all threads of a process. */
export const CLIENT_ID = `sluice-${hostname()}-${process.pid}`;

const CONNECT_TIMEOUT_MS = 5 * SECOND_MS;
const ANSWER_TIMEOUT_MS = 15 * SECOND_MS;

export interface Patience {
  stop?: AbortSignal;
  /** How long the broker may rightly hold the request before it answers. */
  holdMs?: number;
}

/** One socket to one broker, carrying one request at a time. It is never reopened. */
export class Connection {
  versions: Versions = { [apiKeys.ApiVersions]: { maxVersion: 2 } };
  isBroken = false;
  readonly #address: string;
  readonly #raw: RawConnection;
  #interrupt?: (reason: unknown) => void;

  constructor(address: string, { tls, sasl }: KafkaOptions) {
    const colon = address.lastIndexOf(':');
    this.#address = address;
    this.#raw = new RawConnection({
      host: address.slice(0, colon).replace(/^\[|\]$/g, ''),
      port: Number(address.slice(colon + 1)),
      ssl: tls,
      sasl,
      clientId: CLIENT_ID,
      logger: quietLogger,
      connectionTimeout: CONNECT_TIMEOUT_MS,
      // The default of 10 s logs in again before every request where sessions are short, which brokers refuse.
      reauthenticationThreshold: SECOND_MS / 2,
      // kafkajs would check timeouts by polling, ten times a second for each connection.
      enforceRequestTimeout: false,
      socketFactory: (options: object) =>
        createSocket(options)
          .setNoDelay(true)
          .on('error', (error: NodeJS.ErrnoException) => this.#fail(error.message || String(error.code)))
          .on('end', () => this.#fail('the broker closed the connection')),
    });
    const raw = this.#raw;
    const processData = raw.processData.bind(raw);
    raw.processData = framer((frame) => {
      // It would copy the frame, to join it to the empty rest of the last one.
      raw.chunks = [];
      processData(frame);
    });
    // Left alone, kafkajs spins a 1 ms timer on every connection that has been used.
    const queue = this.#raw.requestQueue;
    const schedule = queue.scheduleCheckPendingRequests.bind(queue);
    queue.scheduleCheckPendingRequests = () => queue.pending.length > 0 && schedule();
  }

  async open(stop?: AbortSignal): Promise<void> {
    const connecting = async () => {
      await this.#raw.connect();
      return this.#raw.send(exchangeOf(this.versions, 'ApiVersions', {}));
    };
    const { apiVersions } = await this.#guard(connecting, CONNECT_TIMEOUT_MS, stop);
    this.versions = Object.fromEntries(apiVersions.map((api) => [api.apiKey, api]));
    this.#raw.setVersions(this.versions);
    this.#raw.setSupportAuthenticationProtocol(true);
  }

  send<Response>(exchange: Exchange<Response>, { stop, holdMs = 0 }: Patience): Promise<Response> {
    const { request } = exchange;
    const act = () => ('parts' in request ? this.#sendParts(exchange, request.parts) : this.#raw.send(exchange));
    return this.#guard(act, ANSWER_TIMEOUT_MS + holdMs, stop);
  }

  destroy(reason: unknown): void {
    this.isBroken = true;
    this.#interrupt?.(reason);
    this.#raw.requestQueue.destroy();
    // The error makes kafkajs drop its own timer for a connection that is still being made.
    this.#raw.socket?.destroy(new Error('closed'));
  }

  /** Like kafkajs's `send`, which would copy the megabytes of a produce request three times over. */
  async #sendParts<Response>({ request, response }: Exchange<Response>, parts: Buffer[]): Promise<Response> {
    const raw = this.#raw;
    await raw.authenticate();
    const correlationId = raw.nextCorrelationId();
    const header = new Encoder(64).writeInt32(0).writeInt16(request.apiKey).writeInt16(request.apiVersion);
    const { buffer } = header.writeInt32(correlationId).writeString(CLIENT_ID);
    buffer.writeInt32BE(parts.reduce((bytes, part) => bytes + part.length, buffer.length - 4));
    const sendRequest = () => {
      raw.socket?.cork();
      for (const part of [buffer, ...parts]) raw.socket?.write(part);
      raw.socket?.uncork();
    };
    const { payload } = await new Promise<{ payload: Buffer }>((resolve, reject) =>
      raw.requestQueue.push({ entry: { correlationId, resolve, reject }, expectResponse: true, sendRequest }),
    );
    const data = await response.decode(payload);
    raw.requestQueue.maybeThrottle((data as { clientSideThrottleTime: number }).clientSideThrottleTime);
    return data;
  }

  #fail(cause: string): void {
    if (!this.isBroken) this.destroy(new Unreachable(`${this.#address}: ${cause}`));
  }

  async #guard<Value>(act: () => Promise<Value>, timeoutMs: number, stop?: AbortSignal): Promise<Value> {
    stop?.throwIfAborted();
    const onStop = () => this.destroy(stop?.reason);
    const timer = setTimeout(() => this.#fail(`no answer in ${timeoutMs / SECOND_MS} s`), timeoutMs);
    stop?.addEventListener('abort', onStop);
    try {
      return await new Promise((resolve, reject) => {
        this.#interrupt = reject;
        act().then(resolve, (error) => this.#reject(error, reject));
      });
    } finally {
      this.#interrupt = undefined;
      clearTimeout(timer);
      stop?.removeEventListener('abort', onStop);
    }
  }

  #reject(error: Error, reject: (error: Error) => void): void {
    if (error.name.startsWith('KafkaJSConnection')) this.#fail(error.message);
    else if (/SASL/.test(`${error.name} ${error.message}`)) {
      this.destroy(new UsageError(`Kafka at ${this.#address} refused the login: ${messageOf(error)}`));
    }
    reject(error);
  }
}
