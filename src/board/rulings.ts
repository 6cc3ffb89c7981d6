import type { CardStatus, Ruling } from '../events/card.js';
import { isApproval } from '../events/decision.js';

export type KillRuling = Ruling & { until: number };

/** The decision that a card stands under, if it has not reopened since. */
export function standingRuling(decisions: Ruling[]): Ruling | null {
  const latest = decisions.at(-1);
  return latest && !latest.isPast ? latest : null;
}

export function statusUnder(decisions: Ruling[], isAwaitingAnalysis: boolean): CardStatus {
  const ruling = standingRuling(decisions);
  if (!ruling) return isAwaitingAnalysis ? 'analysing' : 'pending';
  if (isApproval(ruling.decision)) return 'approved';
  return ruling.decision === 'KILL' ? 'killed' : 'dismissed';
}

/** The subject's own KILL that blocks longest. A later approval overrules a KILL; a DISMISS does not. */
export function killIn(decisions: Ruling[]): KillRuling | null {
  let kill: KillRuling | null = null;
  for (const ruling of decisions) {
    if (isApproval(ruling.decision)) kill = null;
    else if (isKill(ruling) && !ruling.isInherited && ruling.until >= (kill?.until ?? ruling.until)) kill = ruling;
  }
  return kill;
}

function isKill(ruling: Ruling): ruling is KillRuling {
  return ruling.until !== null;
}
