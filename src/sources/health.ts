import type { Policy } from '../../topology/policies.js';
import { sourceHealth } from '../../topology/topics.js';
import type { Listed } from '../config/sources.js';
import type { SourceHealth, Standing } from '../events/source-health.js';
import type { Task } from '../runtime/stage.js';
import { table } from '../runtime/state/stores.js';
import { DAY_MS, HOUR_MS } from '../runtime/time.js';
import { EMPTY_LEDGER, standingAt } from './ledger.js';

export const healths = table<SourceHealth>('health', { isResident: true });

export function newHealth(org: string, source: string): SourceHealth {
  return {
    org,
    source,
    ledger: EMPTY_LEDGER,
    isPinned: false,
    isMapped: false,
    isRemoved: false,
    nicheTags: [],
    admittedAt: null,
    skippedAt: null,
    completedAt: null,
    failedAt: null,
    failure: null,
    failures: 0,
  };
}

export function healthOf(task: Task, org: string, source: string): SourceHealth {
  return task.get(healths, `${org}\n${source}`) ?? newHealth(org, source);
}

export function saveHealth(task: Task, health: SourceHealth): void {
  task.set(healths, `${health.org}\n${health.source}`, health);
  task.emit(sourceHealth, health);
}

/** A source at one moment. The gates, the schedule and queries all go by this. */
export interface Condition {
  standing: Standing;
  /** Null if its score is high enough, or was at that moment. */
  exhaustedSince: number | null;
  /** When it leaves the manifest, or left it, unless it recovers. */
  prunedAt: number | null;
  isPruned: boolean;
  cooldownMs: number;
}

export function conditionOf(health: SourceHealth, listed: Listed | null, at: number, policy: Policy): Condition {
  const { rateLimit, pruning } = policy;
  const standing = standingAt(health.ledger, at, policy);
  const exhaustedSince = (standing.exhaustedSince ?? at) <= at ? standing.exhaustedSince : null;
  const prunedAt =
    exhaustedSince === null || pruning.afterDays === null || health.isPinned
      ? null
      : exhaustedSince + Math.round(pruning.afterDays * DAY_MS);
  const leastMs = exhaustedSince === null ? 0 : Math.round(rateLimit.exhaustedCooldownHours * HOUR_MS);
  const isPruned = prunedAt !== null && prunedAt <= at;
  return {
    standing,
    exhaustedSince,
    prunedAt,
    isPruned,
    cooldownMs: Math.max(leastMs, usualCooldownMs(health, listed, policy)),
  };
}

/** While the source is not exhausted. */
export function usualCooldownMs({ source }: SourceHealth, listed: Listed | null, { rateLimit }: Policy): number {
  const ownHours = Object.hasOwn(rateLimit.sources, source) ? rateLimit.sources[source] : undefined;
  return Math.round((ownHours ?? listed?.cooldownHours ?? rateLimit.cooldownHours) * HOUR_MS);
}
