import type { Environment } from '../environment.js';
import { messageOf, UsageError } from '../errors.js';
import type { Lease, Offsets } from '../log.js';
import { isWriterPosition } from '../merge/merge.js';
import type { Partitioner } from '../partitioner.js';
import type { Stage } from '../stage.js';
import type { State } from '../state/state.js';
import type { KeyValues } from '../state/stores.js';
import { type InputRange, receipts } from '../system-topics.js';
import type { Topic } from '../topic.js';
import { Outbox } from '../wire/outbox.js';
import { Caller } from './caller.js';
import { type PendingCall, pendingCalls } from './pending-calls.js';
import { checkpointChange, offsetsChange } from './restore.js';
import { Tally } from './tally.js';

/** While a commit is in flight the next batch grows, up to this. */
const FULL_BATCH_BYTES = 4 * 1024 * 1024;
const FULL_BATCH_COUNTS = 10_000;
/** A commit costs a broker much the same whatever its size, so a task that is far behind makes fewer. */
const BACKLOG_OFFSETS = 10_000;
const BACKLOG_COMMIT_MS = 500;

/** A commit failed, and may or may not have taken effect. The task starts again from its changelog. */
export class LeaseLost extends Error {}

export interface CommitterParts {
  stage: Stage;
  lease: Lease;
  partitioner: Partitioner;
  state: State;
  store: KeyValues;
  /** Where the task resumes. The committer keeps it from here on. */
  offsets: Offsets;
  environment: Environment;
  onFailure(error: unknown): void;
}

/** Gathers a task's batch, and commits it while the next one is gathered. */
export class Committer {
  readonly offsets: Offsets;
  /** Input left to read. */
  lag = 0;
  /** A new lease reports its settled offsets once even with nothing to do: the log may have let them lapse. */
  hasWork = true;
  private readonly outbox: Outbox;
  private readonly tally = new Tally();
  private readonly caller: Caller;
  private ranges: InputRange[] = [];
  private records = 0;
  private inFlight: Promise<void> | null = null;
  private mayCall = false;
  private sealedAtMs = Number.NEGATIVE_INFINITY;

  constructor(private readonly parts: CommitterParts) {
    const { stage, lease, partitioner, environment, onFailure } = parts;
    this.offsets = parts.offsets;
    this.outbox = new Outbox(environment.wire, partitioner, lease.partition);
    this.caller = new Caller(stage, lease.partition, environment, onFailure);
  }

  readonly emit = <Event>(topic: Topic<Event>, event: Event): void => this.outbox.add(topic, event);
  readonly retract = <Event>(topic: Topic<Event>, event: Event): void => this.outbox.retract(topic, event);
  readonly count = (org: string, name: string, at: number, amount: number): void =>
    this.tally.add(org, name, at, amount);

  /** Notes that an input has been processed up to `to`, and in what ranges since the last time. */
  advance(topic: string, to: number, ranges: InputRange[], records: number): void {
    this.ranges.push(...ranges);
    this.offsets[topic] = to;
    this.records += records;
    this.hasWork = true;
  }

  /** Calls start only once every answer in the log has been read, so an answered call is never made again. */
  allowCalls(): void {
    this.mayCall = true;
    this.hasWork = true;
  }

  /** Starts a commit, unless the batch may still grow: while one is in flight, or for a moment while more input waits. */
  async commitIfDue(): Promise<void> {
    const isFull = this.outbox.bytes > FULL_BATCH_BYTES || this.tally.size > FULL_BATCH_COUNTS;
    const mayGrow =
      this.inFlight || (this.lag > BACKLOG_OFFSETS && performance.now() - this.sealedAtMs < BACKLOG_COMMIT_MS);
    if (isFull || !mayGrow) await this.commit();
  }

  /** Waits for the commit in flight, then starts the next. */
  async commit(): Promise<void> {
    await this.inFlight;
    if (!this.hasWork) return;
    // A failed commit stays in flight, so that no later batch can follow it.
    this.inFlight = this.send().then(() => {
      this.inFlight = null;
    });
    this.inFlight.catch(this.parts.onFailure);
  }

  /** Commits what is gathered, and waits for it. */
  async finish(): Promise<void> {
    this.caller.stop();
    await this.commit();
    await this.inFlight;
  }

  /** Drops what is gathered. */
  async abandon(): Promise<void> {
    this.caller.stop();
    await this.inFlight?.catch(() => {});
  }

  private async send(): Promise<void> {
    const { stage, lease, state, store, environment } = this.parts;
    const { partition } = lease;
    const { ranges, records, mayCall } = this;
    const startedMs = performance.now();
    this.sealedAtMs = startedMs;

    // 1. Seal the batch. One that only moved past markers has nothing to store.
    const counts = this.tally.take();
    const calls = stage.answers ? state.table(pendingCalls).entries() : [];
    const changes = ranges.length > 0 ? [...state.seal(), offsetsChange(this.offsets)] : [];
    if (ranges.length > 0) this.outbox.add(receipts, { stage: stage.name, partition, ranges, counts });
    const writes = this.outbox.take();
    if (ranges.length > 0) writes.push({ topic: stage.changelog.name, partition, records: changes });
    this.ranges = [];
    this.records = 0;
    this.hasWork = false;

    // 2. Commit outputs, receipt, state changes and offsets as one.
    const ends = await lease.commit(writes, settledOffsets(this.offsets, calls)).catch((error) => {
      throw error instanceof UsageError ? error : new LeaseLost(messageOf(error), { cause: error });
    });
    this.outbox.recycle();
    const commitMs = performance.now() - startedMs;
    environment.observe({ type: 'committed', stage: stage.name, partition, commitMs, records, lag: this.lag, counts });

    // 3. Make the calls that are now on record.
    if (mayCall) this.caller.update(calls);

    // 4. Only then change the local store. After a crash before this, the changelog's tail supplies the rest.
    if (ranges.length > 0) await store.write([...changes, checkpointChange(ends.at(-1) as number)]);
  }
}

/** An input is settled once it is processed and every call that it caused is answered. */
function settledOffsets(offsets: Offsets, calls: [string, PendingCall][]): Offsets {
  const settled = Object.fromEntries(Object.entries(offsets).filter(([name]) => !isWriterPosition(name)));
  for (const [, { origin }] of calls) settled[origin.topic] = Math.min(settled[origin.topic] ?? 0, origin.offset);
  return settled;
}
