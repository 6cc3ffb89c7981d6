import type { Policy } from '../../topology/policies.js';
import type { Adjustment, RecentCycle, Standing } from '../events/source-health.js';
import { DAY_MS } from '../runtime/time.js';

export const FIRST_STANDING: Standing = {
  score: 1,
  cause: null,
  movedAt: null,
  setAt: null,
  decayedAt: null,
  exhaustedSince: null,
  lastCycleAt: null,
  lastYieldAt: null,
  cycles: 0,
  consecutiveZeroCycles: 0,
  flaggedAt: null,
};

export function afterCycle(before: Standing, cycle: RecentCycle, endedAt: number, policy: Policy): Standing {
  const seen = { ...before, lastCycleAt: cycle.at };
  if (cycle.isFailed) return seen;
  const standing = audited({ ...seen, cycles: before.cycles + 1 }, cycle, endedAt, policy);
  if (isBefore(endedAt, standing.setAt)) return standing;

  const { step, irrelevantEveryDays, quietEveryDays } = policy.score;
  const cause = { at: endedAt, position: cycle.position };
  if (cycle.relevant + cycle.unanalysed > 0)
    return { ...moved(standing, 1, step, cause, policy), lastYieldAt: cycle.at };
  const everyMs = (cycle.irrelevant > 0 ? irrelevantEveryDays : quietEveryDays) * DAY_MS;
  const isTooSoon = standing.decayedAt !== null && cycle.at < standing.decayedAt + everyMs;
  // Cards that are still with the LLM might yet yield.
  if (isTooSoon || cycle.waiting > 0) return standing;
  return { ...moved(standing, 0, step, cause, policy), decayedAt: cycle.at };
}

export function afterAdjustment(standing: Standing, adjustment: Adjustment, policy: Policy): Standing {
  const { type, at, score } = adjustment;
  if (isBefore(at, standing.setAt)) return standing;
  if (type === 'approval') return { ...moved(standing, score, policy.score.step, adjustment, policy), lastYieldAt: at };
  const set = { ...moved(standing, score, 1, adjustment, policy), setAt: at };
  return type === 'revival' ? { ...set, consecutiveZeroCycles: 0, flaggedAt: null } : set;
}

/** Only a cycle whose cards were all analysed can show that none of them fits. */
function audited(standing: Standing, cycle: RecentCycle, at: number, { audit }: Policy): Standing {
  if (cycle.relevant > 0) return { ...standing, consecutiveZeroCycles: 0, flaggedAt: null };
  if (cycle.irrelevant === 0 || cycle.unanalysed + cycle.waiting > 0) return standing;
  const consecutiveZeroCycles = standing.consecutiveZeroCycles + 1;
  const flaggedAt = standing.flaggedAt ?? (consecutiveZeroCycles >= audit.zeroCycles ? at : null);
  return { ...standing, consecutiveZeroCycles, flaggedAt };
}

function moved(
  standing: Standing,
  target: number,
  share: number,
  { at, position }: Pick<Adjustment, 'at' | 'position'>,
  policy: Policy,
): Standing {
  const score = standing.score * (1 - share) + target * share;
  return underThreshold({ ...standing, score, cause: position, movedAt: at }, policy);
}

/** Brings `exhaustedSince` in line with the score, and with a threshold that may have changed since it moved. */
export function underThreshold(standing: Standing, { autoKill }: Policy): Standing {
  const exhaustedSince = standing.score < autoKill.threshold ? (standing.exhaustedSince ?? standing.movedAt) : null;
  return exhaustedSince === standing.exhaustedSince ? standing : { ...standing, exhaustedSince };
}

export function isBefore(at: number, other: number | null): boolean {
  return other !== null && at < other;
}
