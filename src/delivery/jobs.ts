import type { Item } from './item.js';

// What the stage asks of a receiver, and hears back. Both are logged, so a receiver goes by its name alone.

/** All that Sluice tells apart among Paperclip's statuses. */
export type IssueState = 'open' | 'done' | 'cancelled';

export type Job =
  | { action: 'send'; items: Item[]; date: string }
  | { action: 'update'; card: string; issue: string; state: IssueState; comment: string }
  | { action: 'poll'; issues: { card: string; issue: string; state: IssueState }[] };

export interface DeliveryRequest {
  org: string;
  name: string;
  job: Job;
}

export interface DeliveryFailure {
  reason: string;
  /** The receiver works, but will not take this. */
  isRejection: boolean;
  retryAfterMs: number;
}

export interface IssueChange {
  card: string;
  state: IssueState;
  reason: string | null;
}

export interface DeliveryAnswer {
  failure?: DeliveryFailure;
  /** The id of the issue that a card became. */
  issue?: string;
  changes?: IssueChange[];
}
