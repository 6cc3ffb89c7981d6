import type { Environment, Performer } from '../../src/runtime/environment.js';
import type { Lease, Log, Write } from '../../src/runtime/log.js';
import { silentLogger } from '../../src/runtime/logger.js';
import type { Stage } from '../../src/runtime/stage.js';
import { type KeyValues, StoreFailed } from '../../src/runtime/state/stores.js';
import { LeaseLost } from '../../src/runtime/task/committer.js';
import { runTask } from '../../src/runtime/task/run-task.js';
import { MERGE_WAIT_MS } from '../../src/runtime/task/task-loop.js';
import { Wire } from '../../src/runtime/wire/wire.js';
import { STAGES } from '../../topology/stages.js';
import { Dice } from '../support/dice.js';
import { MemoryStore } from '../support/memory-store.js';
import { MemoryLog } from './memory-log.js';
import { type Actor, Scheduler } from './scheduler.js';

/** Each with its odds, at the point where it can strike. */
export const FAULTS = {
  'killed while reading': 0.002,
  'killed before the commit': 0.02,
  'commit refused': 0.02,
  'commit unacknowledged': 0.02,
  'killed after the commit': 0.02,
  'killed before the local write': 0.02,
  'local store fails': 0.005,
  'killed during a call': 0.05,
  'killed after an answer': 0.05,
  zombie: 0.02,
  revoked: 0.02,
  'local state lost': 0.25,
  'local state gone back': 0.25,
  'changelog compacted': 0.3,
};
export type Fault = keyof typeof FAULTS;

const PAGE_RECORDS = [1, 2, 5, 1000];

interface Seat {
  name: string;
  stage: Stage;
  partition: number;
  owner: Life | null;
  disk: MemoryStore;
  /** The disk as it was when a task last started: a power cut can take a store back to any whole write. */
  earlier: [string, Buffer][];
}

/** One run of a task, from its fence to its end. */
interface Life extends Actor {
  revoking: AbortController;
}

/** Every task of the topology, run by the real task loop, on a log, disks and services that fail as the seed says. */
export class World {
  nowMs = 0;
  readonly log: MemoryLog;
  readonly wire = new Wire();
  readonly struck = new Map<Fault, number>();
  /** Each distinct call, by its id. */
  readonly calls = new Map<string, { service: string; request: unknown }>();
  private readonly dice: Dice;
  private readonly scheduler: Scheduler;
  private readonly answered = new Set<string>();
  private readonly errors: unknown[] = [];

  constructor(
    seed: number,
    partitions: number,
    private readonly performers: Record<string, (request: never) => unknown>,
    private readonly faults: Fault[],
  ) {
    this.dice = new Dice(seed);
    this.scheduler = new Scheduler(this.dice);
    this.log = new MemoryLog(partitions, () => this.nowMs);
    for (const stage of STAGES) {
      for (let partition = 0; partition < partitions; partition++) {
        const name = `${stage.name}-${partition}`;
        this.start({ name, stage, partition, owner: null, disk: new MemoryStore(), earlier: [] });
      }
    }
  }

  drain(afterTurn?: () => void): Promise<void> {
    return this.scheduler.runUntilIdle(() => {
      afterTurn?.();
      if (this.errors.length > 0) throw this.errors[0];
    });
  }

  private strikes(fault: Fault): boolean {
    const isStruck = this.faults.includes(fault) && this.dice.chance(FAULTS[fault]);
    if (isStruck) this.struck.set(fault, (this.struck.get(fault) ?? 0) + 1);
    return isStruck;
  }

  /** Fences the last owner, and runs the task anew. */
  private start(seat: Seat): void {
    const life = { isDead: false, speed: this.dice.pick([1, 1, 5, 25]), revoking: new AbortController() };
    seat.owner = life;
    const now = [...seat.disk.values];
    const found = this.strikes('local state lost') ? [] : this.strikes('local state gone back') ? seat.earlier : now;
    seat.earlier = now;
    // A copy, since a zombie keeps the old one.
    seat.disk = new MemoryStore();
    for (const [key, value] of found) seat.disk.values.set(key, value);
    if (this.strikes('changelog compacted')) this.log.compact(seat.stage.changelog.name, seat.partition);

    runTask(seat.stage, this.leaseOf(seat, life), this.environmentOf(seat, life))
      .catch((error) => error instanceof LeaseLost || error instanceof StoreFailed || this.errors.push(error))
      .then(() => seat.owner === life && this.start(seat));
  }

  /** Never returns, if the fault strikes. */
  private async mayDie(fault: Fault, seat: Seat, life: Life, lastAct = () => {}): Promise<void> {
    if (!this.strikes(fault)) return;
    lastAct();
    life.isDead = true;
    if (seat.owner === life) this.start(seat);
    await new Promise(() => {});
  }

  private leaseOf(seat: Seat, life: Life): Lease {
    const commit: Lease['commit'] = async (writes, settled) => {
      await this.scheduler.turn(life);
      await this.mayDie('killed before the commit', seat, life, () => this.log.abort(writes));
      if (seat.owner !== life) throw new Error('fenced');
      if (this.strikes('commit refused')) {
        this.log.abort(writes);
        throw new Error('refused');
      }
      const ends = this.log.commit(writes, seat.name);
      this.log.settled.set(seat.name, settled);
      if (this.strikes('zombie')) this.start(seat);
      if (this.strikes('revoked')) life.revoking.abort();
      await this.scheduler.turn(life);
      if (this.strikes('commit unacknowledged')) throw new Error('timed out');
      await this.mayDie('killed after the commit', seat, life);
      return ends;
    };
    return { partition: seat.partition, revoked: life.revoking.signal, commit, release: async () => {} };
  }

  private environmentOf(seat: Seat, life: Life): Environment {
    const { disk } = seat;
    const home = { open: async () => this.storeOf(seat, life, disk), wipe: () => disk.values.clear(), leave() {} };
    return {
      log: this.logOf(seat, life) as Log,
      logId: 'log',
      wire: this.wire,
      homes: { has: () => true, enter: async () => home },
      performers: this.performersOf(seat, life),
      logger: silentLogger,
      now: () => this.nowMs,
      observe() {},
    };
  }

  private logOf(seat: Seat, life: Life): Partial<Log> {
    const { log, scheduler } = this;
    return {
      partitions: log.partitions,
      tombstoneRetentionMs: Number.POSITIVE_INFINITY,
      ends: (topics) => scheduler.turn(life).then(() => log.ends(topics)),
      settled: async (stage) => {
        await scheduler.turn(life);
        return Array.from({ length: log.partitions }, (_, partition) => log.settled.get(`${stage}-${partition}`) ?? {});
      },
      reader: () => ({
        read: async (cursors, waitMs, stop) => {
          await scheduler.turn(
            life,
            () => waitMs <= MERGE_WAIT_MS || stop.aborted || cursors.some((each) => log.hasMore(each)),
          );
          stop.throwIfAborted();
          await this.mayDie('killed while reading', seat, life);
          return cursors.map((cursor) => log.read(cursor, this.dice.pick(PAGE_RECORDS)));
        },
        close: async () => {},
      }),
      append: async (writes: Write[]) => {
        await scheduler.turn(life);
        const ends = log.commit(writes, null);
        const [{ call }] = this.wire.read(seat.stage.answers, log.history.at(-1)) as { call: string }[];
        this.answered.add(`log-${seat.name}-${call}`);
        await this.mayDie('killed after an answer', seat, life);
        return ends;
      },
    };
  }

  private storeOf(seat: Seat, life: Life, disk: MemoryStore): KeyValues {
    const reach = async () => {
      await this.scheduler.turn(life);
      if (this.strikes('local store fails')) throw new StoreFailed('corrupt');
    };
    return {
      get: (keys) => reach().then(() => disk.get(keys)),
      scan: (prefix) => disk.scan(prefix),
      write: async (changes) => {
        await reach();
        await this.mayDie('killed before the local write', seat, life);
        await disk.write(changes);
      },
      close: async () => {},
    };
  }

  private performersOf(seat: Seat, life: Life): Record<string, Performer> {
    // Only a call that was still in flight when this life began may be made again, and then only once.
    const spent = new Set(this.answered);
    const performerOf =
      (service: string): Performer =>
      async (request, { id }) => {
        if (!this.performers[service]) this.errors.push(new Error(`the simulation needs a fake of ${service}`));
        if (spent.has(id)) this.errors.push(new Error(`the call ${id} was made again`));
        spent.add(id);
        if (JSON.stringify(this.calls.get(id)?.request ?? request) !== JSON.stringify(request))
          this.errors.push(new Error(`two different calls have the id ${id}`));
        this.calls.set(id, { service, request });
        await this.scheduler.turn(life);
        await this.mayDie('killed during a call', seat, life);
        try {
          return this.performers[service](request as never);
        } catch (error) {
          return this.errors.push(error);
        }
      };
    return Object.fromEntries(seat.stage.services.map(({ name }) => [name, performerOf(name)]));
  }
}
