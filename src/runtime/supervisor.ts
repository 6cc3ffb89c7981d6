import { type Lag, lagOf } from './lag.js';
import type { Log } from './log.js';
import type { RunOptions } from './run-stage.js';
import type { Stage } from './stage.js';
import { Bell, backoffMs } from './waiting.js';

/** Runs a stage until it is stopped: on this thread or on others. */
export type Launch = (stage: Stage, options: RunOptions) => Promise<void>;

export interface DrainOptions {
  /** Ends the wait early, once this is true. */
  until?(lags: Lag[]): boolean | Promise<boolean>;
  timeoutMs?: number;
  onProgress?(lags: Lag[]): void | Promise<void>;
}

const SLOWEST_POLL_MS = 50;

/** The stages that one process runs. */
export class Supervisor {
  private readonly running = new Map<Stage, Promise<void>>();
  private readonly stopping = new AbortController();
  private readonly failure = new AbortController();
  private readonly progress = new Bell();

  constructor(
    private readonly log: Log,
    private readonly launch: Launch,
  ) {}

  /** Aborted, with the error as its reason, when a stage has failed for good. */
  get failed(): AbortSignal {
    return this.failure.signal;
  }

  start(stage: Stage, isStandby: boolean): void {
    if (this.running.has(stage) || this.stopping.signal.aborted) return;
    const run = this.launch(stage, { stop: this.stopping.signal, isStandby });
    this.running.set(
      stage,
      run.catch((error) => this.failure.abort(error)),
    );
  }

  /** Tells those who wait that a task has committed. */
  nudge(): void {
    this.progress.ring();
  }

  /**
   * Waits until the stages have nothing left to do, and runs here any that has work and no owner. Gives the stages that
   * were still behind when the time ran out.
   */
  async drain(
    stages: Stage[],
    { until, timeoutMs = Number.POSITIVE_INFINITY, onProgress }: DrainOptions = {},
  ): Promise<Lag[]> {
    const deadlineMs = performance.now() + timeoutMs;
    for (let polls = 0; ; polls++) {
      this.failed.throwIfAborted();
      this.stopping.signal.throwIfAborted();
      const lags = await lagOf(this.log, stages);
      const behind = lags.filter(({ total }) => total > 0);
      if (behind.length === 0 || (await until?.(lags))) return [];
      if (performance.now() > deadlineMs) return behind;
      await onProgress?.(lags);
      for (const { stage } of behind) this.start(stage, true);
      await this.progress.wait(backoffMs(polls / 2, 2, SLOWEST_POLL_MS), this.failed);
    }
  }

  /** Lets every task commit what it has done. */
  async stop(): Promise<void> {
    this.stopping.abort();
    await Promise.all(this.running.values());
  }
}
