import { messageOf, UsageError } from '../runtime/errors.js';
import { backoffMs, pause } from '../runtime/waiting.js';
import type { Attempted } from '../source-map/calls.js';
import { redact } from './redact.js';

const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 5000;

/** Turns a failure into an answer, after that many retries. A `UsageError` would only come again, so it gets none. */
export async function attempted<Value>(
  work: (attempt: number) => Promise<Value>,
  stop: AbortSignal,
  { retries = 0, secrets = [] }: { retries?: number; secrets?: (string | undefined)[] } = {},
): Promise<Attempted<Value>> {
  for (let attempt = 0; ; attempt++) {
    try {
      return { value: await work(attempt), failure: null };
    } catch (error) {
      stop.throwIfAborted();
      if (attempt === retries || error instanceof UsageError)
        return { value: null, failure: redact(messageOf(error), secrets) || 'no reason was given' };
      await pause(backoffMs(attempt, FIRST_WAIT_MS, LONGEST_WAIT_MS), stop);
    }
  }
}
