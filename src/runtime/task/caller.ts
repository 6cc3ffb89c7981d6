import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import type { Environment } from '../environment.js';
import { BadEvent, messageOf, UsageError } from '../errors.js';
import { Partitioner } from '../partitioner.js';
import type { Service, Stage } from '../stage.js';
import { MINUTE_MS } from '../time.js';
import type { Topic } from '../topic.js';
import { backoffMs, pause } from '../waiting.js';
import { Outbox } from '../wire/outbox.js';
import { type PendingCall, serviceNamed } from './pending-calls.js';

const FIRST_RETRY_MS = 250;

/** Makes a task's committed calls, outside any transaction, and appends their answers to the log. */
export class Caller {
  private readonly started = new Map<string, AbortController>();
  private readonly inFlight = new Map<Service, number>();
  private isStopped = false;
  private pending: [string, PendingCall][] = [];

  constructor(
    private readonly stage: Stage,
    private readonly partition: number,
    private readonly environment: Environment,
    private readonly onFatal: (error: unknown) => void,
  ) {}

  /** Takes the calls that are committed and not yet answered. */
  update(pending: [string, PendingCall][]): void {
    this.pending = pending;
    const ids = new Set(pending.map(([id]) => id));
    for (const [id, stopping] of this.started) {
      if (ids.has(id)) continue;
      // It is answered, or a step has abandoned it.
      stopping.abort();
      this.started.delete(id);
    }
    this.startMore();
  }

  stop(): void {
    this.isStopped = true;
    for (const stopping of this.started.values()) stopping.abort();
  }

  private startMore(): void {
    if (this.isStopped) return;
    for (const [id, call] of this.pending) {
      if (this.started.has(id)) continue;
      const service = serviceNamed(this.stage.services, call.service);
      const inFlight = this.inFlight.get(service) ?? 0;
      if (inFlight >= service.concurrency) continue;
      const stopping = new AbortController();
      setMaxListeners(0, stopping.signal);
      this.started.set(id, stopping);
      this.inFlight.set(service, inFlight + 1);
      this.make(id, service, call.request, stopping.signal).then(() => {
        this.inFlight.set(service, (this.inFlight.get(service) ?? 1) - 1);
        this.startMore();
      }, this.onFatal);
    }
  }

  private async make(call: string, service: Service, request: unknown, stop: AbortSignal): Promise<void> {
    const { log, logId, wire, performers } = this.environment;
    const perform = performers[service.name];
    if (!perform) throw new Error(`nothing performs calls to ${service.name}`);
    const context = { id: `${logId}-${this.stage.name}-${this.partition}-${call}`, stop };
    const answer = await this.persist(service, stop, () => perform(request, context));
    if (context.stop.aborted) return;

    const parts = service.split?.(answer) ?? [answer];
    // A repeated append may write the parts twice. The first copy's last part closes the call.
    const head = { call, service: service.name, attempt: randomUUID(), at: this.environment.now() };
    const outbox = new Outbox(wire, new Partitioner(log.partitions), this.partition);
    parts.forEach((part, index) => {
      const isLastPart = index === parts.length - 1;
      outbox.add(this.stage.answers as Topic, { ...head, isLastPart, answer: JSON.stringify(part ?? null) });
    });
    const writes = outbox.take();
    await this.persist(service, stop, () => log.append(writes));
  }

  /** Tries until it works or the call is stopped. */
  private async persist(service: Service, signal: AbortSignal, attempt: () => Promise<unknown>): Promise<unknown> {
    for (let failures = 0; !signal.aborted; failures++) {
      try {
        return await attempt();
      } catch (error) {
        if (signal.aborted) break;
        if (error instanceof UsageError || error instanceof BadEvent) throw error;
        const fields = { stage: this.stage.name, service: service.name, cause: messageOf(error) };
        this.environment.logger.warn(fields, 'a call failed, and will be made again');
        await pause(backoffMs(failures, FIRST_RETRY_MS, MINUTE_MS), signal);
      }
    }
    return null;
  }
}
