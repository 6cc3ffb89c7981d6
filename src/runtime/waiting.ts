import { setTimeout } from 'node:timers/promises';

/** Sleeps, and wakes early without an error when `stop` is aborted. */
export async function pause(ms: number, stop?: AbortSignal): Promise<void> {
  await setTimeout(ms, undefined, { signal: stop }).catch(() => {});
}

/** Lets waiters sleep until something happens or their time is up. */
export class Bell {
  private readonly waiters = new Set<() => void>();

  ring(): void {
    for (const wake of this.waiters) wake();
  }

  wait(ms: number, stop?: AbortSignal): Promise<void> {
    if (stop?.aborted) return Promise.resolve();
    return new Promise((resolve) => {
      const wake = () => {
        clearTimeout(timer);
        stop?.removeEventListener('abort', wake);
        this.waiters.delete(wake);
        resolve();
      };
      const timer = globalThis.setTimeout(wake, ms);
      stop?.addEventListener('abort', wake);
      this.waiters.add(wake);
    });
  }
}

/** Doubles from `firstMs` with each failure in a row, up to `mostMs`. */
export function backoffMs(failures: number, firstMs: number, mostMs: number): number {
  return Math.min(mostMs, firstMs * 2 ** failures);
}

/** Rejects once stopped, and leaves what it waited for to end by itself. */
export function unlessStopped<Value>(waited: Promise<Value>, stop: AbortSignal): Promise<Value> {
  return new Promise((resolve, reject) => {
    const onStop = () => reject(stop.reason);
    if (stop.aborted) onStop();
    stop.addEventListener('abort', onStop);
    waited.then(resolve, reject).finally(() => stop.removeEventListener('abort', onStop));
  });
}
