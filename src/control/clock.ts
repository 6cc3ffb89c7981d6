import type { Service, Task } from '../runtime/stage.js';

export const CLOCK = 'clock';

/** Real time as an outside call, recorded like any other: for a step that cannot wait for a tick, as `run` has none. */
export function clock(wake: (task: Task, org: string, nowMs: number) => void): Service<{ org: string }, null> {
  return { name: CLOCK, concurrency: 64, step: ({ request, at }, task) => wake(task, request.org, at) };
}
