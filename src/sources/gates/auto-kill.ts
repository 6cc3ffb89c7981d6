import type { Policy } from '../../../topology/policies.js';
import { DAY_MS, iso, utcDate } from '../../runtime/time.js';
import type { SourceGate } from '../gate.js';
import type { Condition } from '../health.js';

export const autoKill: SourceGate = {
  name: 'auto-kill',
  judge(request) {
    const { health, standing, exhaustedSince, prunedAt, isPruned, policy, at } = request;
    if (exhaustedSince === null || health.isPinned) return null;
    const wasAdmitted = (fromMs: number, toMs: number) => request.admissions.between(fromMs, toMs).length > 0;
    const until = nextProbationAt(request, policy, at, wasAdmitted);
    if (until === at) return null;

    const { score, cause, movedAt } = standing;
    const { threshold } = policy.autoKill;
    const pruning = isPruned ? `, and it was pruned on ${utcDate(prunedAt ?? at)}` : '';
    return {
      reason: `its score, ${Math.floor(score * 1000 + 1e-9) / 1000}, is below ${threshold}${pruning}`,
      matched: cause && movedAt !== null ? { at: movedAt, position: cause } : null,
      until,
      details: { sourceId: health.source, lastScore: score, threshold, killedAt: iso(at), reason: 'EXHAUSTED_SOURCE' },
    };
  },
};

/** Each full period of exhaustion earns one scan, in the period that follows. Null if none is to come. */
export function nextProbationAt(
  { exhaustedSince, prunedAt }: Condition,
  policy: Policy,
  at: number,
  wasAdmitted: (fromMs: number, toMs: number) => boolean,
): number | null {
  if (exhaustedSince === null || !policy.probation.enabled) return null;
  const periodMs = Math.ceil(policy.probation.everyDays * DAY_MS);
  const start = at - ((at - exhaustedSince) % periodMs);
  const isEarned = start > exhaustedSince && !wasAdmitted(start, start + periodMs - 1);
  const next = isEarned ? at : start + periodMs;
  return next < (prunedAt ?? Infinity) ? next : null;
}
