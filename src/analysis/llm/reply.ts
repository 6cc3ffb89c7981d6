import type { Cost } from './cost.js';

/** Failures that something in the question may have caused. */
const QUESTION_FAILURES = ['refused', 'cut-off', 'invalid', 'rejected'] as const;
/** Failures that any other question would meet too. */
type EndpointFailure = 'not-configured' | 'unauthorized' | 'no-quota' | 'rate-limited' | 'timeout' | 'unavailable';

export interface Failure {
  kind: (typeof QUESTION_FAILURES)[number] | EndpointFailure;
  /** Fit to show, and to log. */
  reason: string;
}

export type Outcome<Value> = { value: Value; failure: null } | { value: null; failure: Failure };

export interface Bill {
  /** Requests sent, counting retries and the fallback. */
  calls: number;
  cost: Cost;
}

/** Plain JSON, so a performer can give it as its answer. `model` is the one that was asked last. */
export type Reply<Value> = Outcome<Value> & Bill & { model: string };

export function failed(kind: Failure['kind'], reason: string): Outcome<never> {
  return { value: null, failure: { kind, reason } };
}

export function isAboutQuestion({ kind }: Failure): boolean {
  return (QUESTION_FAILURES as readonly string[]).includes(kind);
}
