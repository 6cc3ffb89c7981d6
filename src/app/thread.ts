import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { Environment, Observation } from '../runtime/environment.js';
import { UsageError } from '../runtime/errors.js';
import { packageRoot } from '../runtime/package-root.js';
import type { RunOptions } from '../runtime/run-stage.js';
import type { Stage } from '../runtime/stage.js';
import type { Connection } from './options.js';

export type ToThread = { type: 'start'; stage: string; isStandby: boolean } | { type: 'stop' };

export type FromThread =
  | { type: 'observation'; observation: Observation }
  | { type: 'log'; level: 'info' | 'warn'; fields: Record<string, unknown>; message: string };

/** Room for a batch's short-lived objects to die young. The default makes a busy task spend a fifth of its time copying. */
const YOUNG_GENERATION_MB = 48;

/** A worker thread that runs stages, with its own connection to the log. Tasks share nothing, so that is all it needs. */
export class Thread {
  private readonly worker: Worker;
  private readonly ended: Promise<void>;

  constructor(connection: Connection, { logger, observe }: Pick<Environment, 'logger' | 'observe'>) {
    this.worker = new Worker(join(packageRoot(), 'dist', 'bin', 'thread.js'), {
      workerData: connection,
      // Flags such as --input-type, which suit the program that uses the library, would break the thread.
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB },
    });
    this.worker.on('message', (message: FromThread) => {
      if (message.type === 'observation') observe(message.observation);
      else logger[message.level](message.fields, message.message);
    });
    this.ended = new Promise((resolve, reject) => {
      this.worker.once('error', (error: Error) =>
        reject(error.name === 'UsageError' ? new UsageError(error.message) : error),
      );
      this.worker.once('exit', () => resolve());
    });
  }

  /** Ends when the thread does: all its stages stop together. */
  run(stage: Stage, { stop, isStandby }: RunOptions): Promise<void> {
    const post = (message: ToThread) => this.worker.postMessage(message);
    post({ type: 'start', stage: stage.name, isStandby });
    stop.addEventListener('abort', () => post({ type: 'stop' }), { once: true });
    return this.ended;
  }
}
