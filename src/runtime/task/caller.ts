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
  private readonly started = new Set<string>();
  private readonly inFlight = new Map<Service, number>();
  private readonly stopping = new AbortController();
  private pending: [string, PendingCall][] = [];

  constructor(
    private readonly stage: Stage,
    private readonly partition: number,
    private readonly environment: Environment,
    private readonly onFatal: (error: unknown) => void,
  ) {
    setMaxListeners(0, this.stopping.signal);
  }

  /** Takes the calls that are committed and not yet answered. */
  update(pending: [string, PendingCall][]): void {
    this.pending = pending;
    const ids = new Set(pending.map(([id]) => id));
    for (const id of this.started) if (!ids.has(id)) this.started.delete(id);
    this.startMore();
  }

  stop(): void {
    this.stopping.abort();
  }

  private startMore(): void {
    if (this.stopping.signal.aborted) return;
    for (const [id, call] of this.pending) {
      if (this.started.has(id)) continue;
      const service = serviceNamed(this.stage.services, call.service);
      const inFlight = this.inFlight.get(service) ?? 0;
      if (inFlight >= service.concurrency) continue;
      this.started.add(id);
      this.inFlight.set(service, inFlight + 1);
      this.make(id, service, call.request).then(() => {
        this.inFlight.set(service, (this.inFlight.get(service) ?? 1) - 1);
        this.startMore();
      }, this.onFatal);
    }
  }

  private async make(call: string, service: Service, request: unknown): Promise<void> {
    const { log, logId, wire, performers } = this.environment;
    const perform = performers[service.name];
    if (!perform) throw new Error(`nothing performs calls to ${service.name}`);
    const context = { id: `${logId}-${this.stage.name}-${this.partition}-${call}`, stop: this.stopping.signal };
    const answer = await this.persist(service, () => perform(request, context));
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
    await this.persist(service, () => log.append(writes));
  }

  /** Tries until it works or the task ends. */
  private async persist(service: Service, attempt: () => Promise<unknown>): Promise<unknown> {
    const { signal } = this.stopping;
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
