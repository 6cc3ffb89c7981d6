import { killDecisions } from '../../topology/topics.js';
import { standingRuling } from '../board/rulings.js';
import type { Card, CardStatus } from '../events/card.js';
import type { Task } from '../runtime/stage.js';
import { table } from '../runtime/state/stores.js';
import { DAY_MS } from '../runtime/time.js';
import type { IssueChange, IssueState } from './jobs.js';
import { keyAt, type OutletName } from './waiting.js';

/*
 * Two-way sync with Paperclip. Only changes travel, and only to a side that does not show them yet, so nothing echoes.
 * If both sides change between two polls, Sluice's decision stands.
 */

export interface Link {
  card: string;
  issue: string;
  /** What Paperclip was last known to show, and since when. */
  state: IssueState;
  since: number;
  /** A change on the board that Paperclip has yet to hear of. */
  update: { state: IssueState; comment: string; rejectedAt: number | null } | null;
}

/** A closed issue is still watched for this long, in case it was closed by mistake. */
const SECOND_THOUGHTS_MS = 7 * DAY_MS;
const ORIGIN = 'paperclip';
const DECISION_OF = { open: 'UNDO', done: 'BUILD', cancelled: 'KILL' } as const;
const STATE_OF: Record<CardStatus, IssueState> = {
  analysing: 'open',
  pending: 'open',
  approved: 'done',
  dismissed: 'cancelled',
  killed: 'cancelled',
};

export const links = table<Link>('issue-links', { isResident: true });

export function linksAt(task: Task, outlet: OutletName): Link[] {
  const prefix = keyAt(outlet);
  return task.entries(links).flatMap(([key, link]) => (key.startsWith(prefix) ? [link] : []));
}

export function isWatched({ state, since }: Link, nowMs: number): boolean {
  return state === 'open' || nowMs - since < SECOND_THOUGHTS_MS;
}

/** `card` may have been decided while its issue was being made. */
export function link(task: Task, outlet: OutletName, card: Card, issue: string, nowMs: number): void {
  const update = STATE_OF[card.status] === 'open' ? null : updateOf(card);
  task.set(links, keyAt(outlet, card.id), { card: card.id, issue, state: 'open', since: nowMs, update });
}

export function noteCardChange(task: Task, outlet: OutletName, before: Card, card: Card): void {
  const key = keyAt(outlet, card.id);
  const known = task.get(links, key);
  const state = STATE_OF[card.status];
  if (!known || state === STATE_OF[before.status]) return;
  task.set(links, key, { ...known, update: state === known.state ? null : updateOf(card) });
}

/** Paperclip now shows `state`. The card may have changed again meanwhile. */
export function noteUpdate(task: Task, outlet: OutletName, card: Card, state: IssueState, nowMs: number): void {
  const key = keyAt(outlet, card.id);
  const update = STATE_OF[card.status] === state ? null : updateOf(card);
  task.set(links, key, { ...(task.get(links, key) as Link), state, since: nowMs, update });
}

export function noteRejectedUpdate(task: Task, outlet: OutletName, card: string, rejectedAt: number): void {
  const key = keyAt(outlet, card);
  const known = task.get(links, key) as Link;
  task.set(links, key, { ...known, update: known.update && { ...known.update, rejectedAt } });
}

export function noteIssueChange(
  task: Task,
  outlet: OutletName,
  { card, state, reason }: IssueChange,
  at: number,
): void {
  const key = keyAt(outlet, card);
  const known = task.get(links, key) as Link;
  task.set(links, key, { ...known, state, since: at, update: known.update?.state === state ? null : known.update });
  if (known.update) return;
  // Triage takes the tags from the card and the reason.
  const blank = { techStackTags: [], title: null, source: null, forever: false };
  task.emit(killDecisions, {
    ...blank,
    org: outlet.org,
    subject: card,
    decision: DECISION_OF[state],
    at,
    reason,
    origin: ORIGIN,
  });
}

function updateOf(card: Card): Link['update'] {
  const ruling = standingRuling(card.decisions);
  const what = ruling?.isInherited ? `${ruling.decision} of ${ruling.named}` : ruling?.decision;
  const comment = ruling
    ? [what, ruling.reason].filter(Boolean).join(': ')
    : `pending again: ${card.title ?? card.subject}`;
  return { state: STATE_OF[card.status], comment, rejectedAt: null };
}
