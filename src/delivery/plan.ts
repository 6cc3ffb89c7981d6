import { blockOn } from '../board/kill-list.js';
import type { Card } from '../events/card.js';
import type { Task } from '../runtime/stage.js';
import { HOUR_MS, utcDate } from '../runtime/time.js';
import { isWatched, links, linksAt } from './issues.js';
import { itemOf } from './item.js';
import type { Job } from './jobs.js';
import { keyAt, type Outlet, type Place, parcelKey, parcels, place, places, shortlist } from './waiting.js';

/** What is left of a round, as card ids. Each is looked at again when its turn comes. */
export type Plan = Record<Job['action'], string[]>;

export const NO_PLAN: Plan = { update: [], send: [], poll: [] };

const CARDS_PER_CALL: Record<Outlet['type'], number> = { paperclip: 1, webhook: 1, slack: 10, digest: 50 };
const ISSUES_PER_POLL = 16;
const REJECTED_REST_MS = HOUR_MS;

export interface Occasion {
  nowMs: number;
  /** How many cards may be sent. */
  allowance: number;
  polls: boolean;
  /** Someone asked for it, so nothing waits out a failure. */
  isForced: boolean;
}

export function planRound(task: Task, outlet: Outlet, { nowMs, allowance, polls, isForced }: Occasion): Plan {
  const linked = outlet.type === 'paperclip' ? linksAt(task, outlet) : [];
  const isDue = ({ rejectedAt }: Pick<Place, 'rejectedAt'>) =>
    isForced || rejectedAt === null || nowMs - rejectedAt >= REJECTED_REST_MS;
  const best = shortlist(task, outlet, nowMs).filter(isDue).slice(0, allowance);
  return {
    update: linked.filter(({ update }) => update && isDue(update)).map(({ card }) => card),
    // A failure ends the sending, so a card that always fails must not stay in front.
    send: best.sort((a, b) => a.failures - b.failures).map(({ card }) => card),
    poll: polls ? linked.filter((link) => isWatched(link, nowMs)).map(({ card }) => card) : [],
  };
}

/** The next call of a round, and what is left after it. */
export function nextJob(task: Task, outlet: Outlet, plan: Plan, nowMs: number): { job: Job; left: Plan } | null {
  for (const [index, card] of plan.update.entries()) {
    const { issue, update } = task.get(links, keyAt(outlet, card)) ?? {};
    if (!issue || !update) continue;
    const job: Job = { action: 'update', card, issue, state: update.state, comment: update.comment };
    return { job, left: { ...plan, update: plan.update.slice(index + 1) } };
  }
  for (let first = 0; first < plan.send.length; first += CARDS_PER_CALL[outlet.type]) {
    const end = first + CARDS_PER_CALL[outlet.type];
    const cards = stillDue(task, outlet, plan.send.slice(first, end));
    const left = { ...plan, update: [], send: plan.send.slice(end) };
    if (cards.length > 0)
      return { job: { action: 'send', items: cards.map((card) => itemOf(card, outlet)), date: utcDate(nowMs) }, left };
  }
  if (plan.poll.length === 0) return null;
  const polled = plan.poll.slice(0, ISSUES_PER_POLL).flatMap((card) => task.get(links, keyAt(outlet, card)) ?? []);
  const issues = polled.map(({ card, issue, state }) => ({ card, issue, state }));
  return { job: { action: 'poll', issues }, left: { ...NO_PLAN, poll: plan.poll.slice(ISSUES_PER_POLL) } };
}

/** The minimum score may have been raised, and the kill list knows of a KILL before triage has closed the card. */
function stillDue(task: Task, outlet: Outlet, ids: string[]): Card[] {
  const { org } = outlet;
  const keys = ids.filter((id) => task.get(places, keyAt(outlet, id))).map((id) => parcelKey(org, id));
  task.need(parcels, keys);
  return keys
    .flatMap((key) => task.get(parcels, key)?.card ?? [])
    .filter((card) => place(task, outlet, card))
    .filter(({ subject, repo, at }) => !blockOn(task, org, subject, at) && !blockOn(task, org, repo, at));
}
