import type { KillEntry, KillState } from '../events/kill.js';
import { FOREVER_MS, iso } from '../runtime/time.js';
import { killShelf } from '../views/shelves.js';
import { findVerdicts } from '../views/verdicts.js';
import type { ViewStore } from '../views/view-store.js';
import type { Session } from './session.js';

export interface ShownKill extends Pick<KillEntry, 'reason' | 'techStackTags' | 'title' | 'source' | 'card'> {
  subject: string;
  killedAt: string;
  /** Null if it never expires. */
  until: string | null;
  isActive: boolean;
}

export interface AutoKill {
  sourceId: string;
  lastScore: number;
  threshold: number;
  killedAt: string;
  reason: 'EXHAUSTED_SOURCE';
}

export interface KillReport {
  /** Newest first. The expired ones are there only if asked for. */
  kills: ShownKill[];
  counts: { active: number; expired: number; forever: number; autoKills: number; byTag: Record<string, number> };
  /** The permanent log of scan requests dropped for an exhausted source. Newest first. */
  autoKills: AutoKill[];
}

export async function kills({ view, org, now }: Session, { all = false } = {}): Promise<KillReport> {
  const store = await view.catchUp();
  const states = killShelf.list(store, org).filter(({ isAlias }) => !isAlias);
  const shown = states.flatMap((state) => showKill(state, now()) ?? []);
  shown.sort((a, b) => b.killedAt.localeCompare(a.killedAt) || a.subject.localeCompare(b.subject));
  const active = shown.filter(({ isActive }) => isActive);
  const byTag = new Map<string, number>();
  for (const tag of (all ? shown : active).flatMap(({ techStackTags }) => techStackTags))
    byTag.set(tag, (byTag.get(tag) ?? 0) + 1);
  const dropped = [...findVerdicts(store, org, { anyOf: { counter: ['sources.dropped.auto-kill'] } })].sort(
    (a, b) => b.at - a.at,
  );
  const autoKills = dropped.map(({ details }): AutoKill => JSON.parse(details ?? 'null'));
  const counts = {
    active: active.length,
    expired: shown.length - active.length,
    forever: active.filter(({ until }) => until === null).length,
    autoKills: autoKills.length,
    byTag: Object.fromEntries([...byTag].sort(([, a], [, b]) => b - a)),
  };
  return { kills: all ? shown : active, counts, autoKills };
}

export function activeKillOn(
  store: ViewStore,
  org: string,
  subjects: (string | null)[],
  nowMs: number,
): ShownKill | null {
  const states = subjects.flatMap((subject) => (subject && killShelf.get(store, org, subject)) || []);
  return states.map((state) => showKill(state, nowMs)).find((kill) => kill?.isActive) ?? null;
}

function showKill({ subject, kill }: KillState, nowMs: number): ShownKill | null {
  if (!kill) return null;
  const { reason, techStackTags, title, source, card, killedAt, until } = kill;
  const times = { killedAt: iso(killedAt), until: until === FOREVER_MS ? null : iso(until), isActive: nowMs < until };
  return { subject, card, ...times, reason, techStackTags, title, source };
}
