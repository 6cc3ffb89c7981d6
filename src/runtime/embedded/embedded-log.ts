import { join, resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { BroadcastChannel } from 'node:worker_threads';
import { lockFile } from '../file-lock.js';
import type {
  ClaimOptions,
  Cursor,
  Lease,
  Log,
  Offsets,
  Page,
  Reader,
  TopicSpec,
  UpkeepOptions,
  Write,
} from '../log.js';
import { Bell, pause } from '../waiting.js';
import { compactIfDue, TOMBSTONE_RETENTION_MS } from './compaction.js';
import { LogFiles } from './log-files.js';
import { removeStrayFiles, trimTopic, withUpkeepLock } from './upkeep.js';

/** Writers in this process ring a bell. Those in other processes are noticed this late at most. */
const POLL_MS = 100;
const FIRST_POLL_MS = 5;

/** A log in a folder, with one partition a topic. Any number of processes may share it. */
export class EmbeddedLog implements Log {
  readonly partitions = 1;
  readonly tombstoneRetentionMs = TOMBSTONE_RETENTION_MS;
  readonly files: LogFiles;
  private readonly written = new Bell();
  private readonly otherThreads: BroadcastChannel;

  constructor(private readonly folder: string) {
    this.files = new LogFiles(folder);
    this.otherThreads = new BroadcastChannel(`sluice:${resolve(folder)}`);
    this.otherThreads.onmessage = () => this.written.ring();
    this.otherThreads.unref();
  }

  async ends(topics: string[]): Promise<Record<string, number[]>> {
    this.files.refresh();
    return Object.fromEntries(topics.map((topic) => [topic, [this.files.end(topic)]]));
  }

  reader(): Reader {
    return { read: (cursors, waitMs, stop) => this.read(cursors, waitMs, stop), close: async () => {} };
  }

  async append(writes: Write[]): Promise<number[]> {
    return this.announce(this.files.append(writes));
  }

  /** A lock on a file is the lease, so a claim is always a standby. */
  async *claim(stage: string, { stop }: ClaimOptions): AsyncGenerator<Lease> {
    while (!stop.aborted) {
      const unlock = lockFile(this.lockPath(stage));
      if (!unlock) {
        await pause(POLL_MS, stop);
        continue;
      }
      try {
        const epoch = this.files.raiseEpoch(stage);
        let release = () => {};
        const released = new Promise<void>((resolve) => {
          release = resolve;
        });
        yield {
          partition: 0,
          revoked: stop,
          commit: async (writes, settled) => this.announce(this.files.append(writes, { stage, epoch, settled })),
          release: async () => release(),
        };
        await released;
      } finally {
        unlock();
      }
    }
  }

  async settled(stage: string): Promise<Offsets[]> {
    this.files.refresh();
    return [this.files.settled(stage)];
  }

  async isOwned(stage: string): Promise<boolean> {
    const unlock = lockFile(this.lockPath(stage));
    unlock?.();
    return !unlock;
  }

  /** Keeps every process from running these stages, until what it gives is called. Null if one is being run. */
  lockStages(stages: string[]): (() => void) | null {
    const locks = stages.map((stage) => lockFile(this.lockPath(stage)));
    const unlock = () => {
      for (const each of locks) each?.();
    };
    if (!locks.includes(null)) return unlock;
    unlock();
    return null;
  }

  async trim(cursors: Cursor[], beforeMs: number): Promise<void> {
    await withUpkeepLock(this.folder, 'wait', async () => {
      for (const { topic, from } of cursors) await trimTopic(this.files, topic, from, beforeMs);
    });
  }

  async upkeep(topics: TopicSpec[], options: UpkeepOptions = {}): Promise<void> {
    await withUpkeepLock(this.folder, 'skip', async () => {
      // Looking at every file would take a small job longer than its own work.
      if (!options.isBrief) removeStrayFiles(this.files);
      for (const { name, isCompacted } of topics) if (isCompacted) await compactIfDue(this.files, name, options);
    });
  }

  async close(): Promise<void> {
    this.otherThreads.close();
    await this.files.close();
  }

  private async read(cursors: Cursor[], waitMs: number, stop: AbortSignal): Promise<Page[]> {
    // Nothing else here leaves the thread, so a busy task would starve timers, signals and sockets.
    await setImmediate();
    const deadlineMs = performance.now() + waitMs;
    for (let pollMs = FIRST_POLL_MS; ; pollMs = Math.min(POLL_MS, pollMs * 2)) {
      stop.throwIfAborted();
      this.files.refresh();
      const leftMs = deadlineMs - performance.now();
      if (leftMs <= 0 || cursors.some(({ topic, from }) => from < this.files.end(topic))) {
        return cursors.map(({ topic, from }) => this.files.read(topic, from));
      }
      await this.written.wait(Math.min(pollMs, leftMs), stop);
    }
  }

  private announce(ends: number[] | null): number[] {
    if (!ends) throw new Error('another process has taken over the stage');
    this.written.ring();
    this.otherThreads.postMessage(null);
    return ends;
  }

  private lockPath(stage: string): string {
    return join(this.folder, 'leases', stage);
  }
}
