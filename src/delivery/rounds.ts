import { deliveryReports } from '../../topology/topics.js';
import { settingsOf } from '../control/in-force.js';
import type { Answered, Service, Task } from '../runtime/stage.js';
import { table } from '../runtime/state/stores.js';
import { MINUTE_MS, utcDate } from '../runtime/time.js';
import { backoffMs } from '../runtime/waiting.js';
import type { DeliveryAnswer, DeliveryRequest } from './jobs.js';
import { NO_PLAN, nextJob, type Plan, planRound } from './plan.js';
import { takeResult } from './results.js';
import { keyAt, type Outlet, type OutletName, placesAt } from './waiting.js';

/*
 * A delivery works in rounds, one call at a time. A round tries each thing once and then ends, whatever the receiver
 * does, so a drain always ends too. What failed keeps its place for a later round.
 */

interface Progress {
  /** Null between rounds. */
  plan: Plan | null;
  /** The UTC date of the latest send, and the cards sent on it. */
  date: string;
  sent: number;
  polledAt: number;
  /** In the latest round. */
  failure: string | null;
  failedRounds: number;
  restsUntil: number;
}

const UNUSED: Progress = { plan: null, date: '', sent: 0, polledAt: 0, failure: null, failedRounds: 0, restsUntil: 0 };
const POLL_MS = 5 * MINUTE_MS;
/** Less than the time between ticks, so that the first retry is on the next one. */
const FIRST_REST_MS = MINUTE_MS / 2;
const LONGEST_REST_MS = 15 * MINUTE_MS;

export const progress = table<Progress>('delivery-progress', { isResident: true });

export const deliveryCall: Service<DeliveryRequest, DeliveryAnswer> = {
  name: 'delivery',
  concurrency: 64,
  step: takeAnswer,
};

export function outletsOf(task: Task, org: string): Outlet[] {
  return settingsOf(task, org).deliveries.map((delivery) => ({ ...delivery, org }));
}

/** A tick's round waits for rests and for the time to poll. One that was asked for does not. */
export function startRound(task: Task, outlet: Outlet, nowMs: number, asked: { sends: boolean } | null): void {
  const before = task.get(progress, keyAt(outlet)) ?? UNUSED;
  if (before.plan || (!asked && nowMs < before.restsUntil)) return;
  const polls = asked !== null || nowMs - before.polledAt >= POLL_MS;
  const allowance = asked?.sends === false ? 0 : Math.max(0, outlet.dailyLimit - sentOn(before, nowMs));
  const plan = planRound(task, outlet, { nowMs, allowance, polls, isForced: asked !== null });
  const started = { ...before, plan, failure: null, polledAt: plan.poll.length > 0 ? nowMs : before.polledAt };
  if (callNext(task, outlet, started, nowMs)) return;
  if (asked?.sends) report(task, outlet, started, nowMs);
}

function takeAnswer({ request, answer, at }: Answered<DeliveryRequest, DeliveryAnswer>, task: Task): void {
  const { org, name, job } = request;
  const { failure } = answer;
  takeResult(task, request, answer, at);
  let now = task.get(progress, keyAt(request)) as Progress & { plan: Plan };
  if (failure) {
    task.count(org, `deliveries.failed.${name}`, at);
    const plan = failure.isRejection ? now.plan : { ...now.plan, [job.action]: [] };
    const restMs = Math.max(failure.retryAfterMs, backoffMs(now.failedRounds, FIRST_REST_MS, LONGEST_REST_MS));
    now = { ...now, plan, failure: failure.reason, restsUntil: failure.isRejection ? now.restsUntil : at + restMs };
  } else if (job.action === 'send') {
    task.count(org, `deliveries.sent.${name}`, at, job.items.length);
    now = { ...now, date: utcDate(at), sent: sentOn(now, at) + job.items.length };
  }
  const outlet = outletsOf(task, org).find((each) => each.name === name);
  if (outlet && callNext(task, outlet, now, at)) return;
  const rest = now.failure ? { failedRounds: now.failedRounds + 1 } : { failedRounds: 0, restsUntil: 0 };
  task.set(progress, keyAt(request), { ...now, ...rest, plan: null });
  report(task, request, now, at);
}

function callNext(task: Task, outlet: Outlet, now: Progress, nowMs: number): boolean {
  const next = nextJob(task, outlet, now.plan ?? NO_PLAN, nowMs);
  if (!next) return false;
  task.set(progress, keyAt(outlet), { ...now, plan: next.left });
  task.call(deliveryCall, { org: outlet.org, name: outlet.name, job: next.job });
  return true;
}

function report(task: Task, { org, name }: OutletName, now: Progress, at: number): void {
  const waiting = placesAt(task, { org, name }).length;
  task.emit(deliveryReports, { org, name, at, sent: sentOn(now, at), waiting, failure: now.failure });
}

/** An old tick, read late, must not start a new day. */
function sentOn({ date, sent }: Progress, nowMs: number): number {
  return utcDate(nowMs) > date ? 0 : sent;
}
