import { BUSY_STAGES } from '../../topology/stages.js';
import type { Environment } from '../runtime/environment.js';
import { type RunOptions, runStage } from '../runtime/run-stage.js';
import type { Stage } from '../runtime/stage.js';
import type { Connection } from './options.js';
import { Thread } from './thread.js';

/** Chooses the threads that each stage runs on. Thread 0 is the one that asks. */
export class Placement {
  /** Set when there is enough work ahead to repay a thread's start. */
  expectsLoad = false;
  private readonly workers: Thread[] = [];

  constructor(
    private readonly connection: Connection,
    private readonly environment: Environment,
    private readonly mostThreads: number,
  ) {}

  async launch(stage: Stage, options: RunOptions): Promise<void> {
    const runs = this.threadsFor(stage, options).map((thread) => {
      if (thread === 0) return runStage(stage, this.environment, options);
      this.workers[thread] ??= new Thread(this.connection, this.environment);
      return this.workers[thread].run(stage, options);
    });
    await Promise.all(runs);
  }

  private threadsFor(stage: Stage, { isStandby }: RunOptions): number[] {
    const rank = BUSY_STAGES.indexOf(stage);
    if (rank < 0 || !this.expectsLoad) return [0];
    // In a deployment each thread is a member of the stage's group, and gets its share of the partitions.
    const members = isStandby ? 1 : Math.min(this.mostThreads, this.environment.log.partitions);
    if (members > 1) return Array.from({ length: members }, (_, thread) => thread);
    return [rank + 1 < this.mostThreads ? rank + 1 : 0];
  }
}
