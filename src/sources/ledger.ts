import type { Policy } from '../../topology/policies.js';
import type { Adjustment, Ledger, RecentCycle, Standing } from '../events/source-health.js';
import { HOUR_MS } from '../runtime/time.js';
import { afterAdjustment, afterCycle, FIRST_STANDING, underThreshold } from './standing.js';

/*
 * Scores and cycle reports come on different topics, in no fixed order. So the recent ones are only written down, and
 * are added up in event time whenever a standing is asked for: the result is the same however they were interleaved,
 * and a cycle times out without any event to close it.
 */

const RECENT_CYCLES = 8;
/** A cycle stays beyond the recent ones while its analyses are out, but not without bound. */
const MOST_CYCLES = 200;
const MOST_ADJUSTMENTS = 32;

export const EMPTY_LEDGER: Ledger = {
  settled: FIRST_STANDING,
  cycles: [],
  adjustments: [],
  serial: 0,
  totalIcpHits: 0,
};

export function timeoutMsOf({ cycle }: Policy): number {
  return Math.round(cycle.timeoutHours * HOUR_MS);
}

/** The standing at a time: every adjustment made by then, and every cycle that had ended and has its analyses. */
export function standingAt(ledger: Ledger, at: number, policy: Policy): Standing {
  let rest = ledger;
  while (rest.cycles[0]?.waiting === 0 && endOfOldest(rest, policy) <= at) rest = settleOldest(rest, policy);
  const { settled } = settleAdjustments(rest, (adjustment) => adjustment.at <= at, policy);
  return underThreshold(settled, policy);
}

export function withAdjustment(ledger: Ledger, given: Omit<Adjustment, 'serial'>, policy: Policy): Ledger {
  // A file run again must not wipe out what has happened since its scores.
  if (given.type === 'score' && given.at === ledger.settled.setAt) return ledger;
  const isReplaced = ({ type, at }: Adjustment) => type === 'score' && given.type === 'score' && at === given.at;
  const serial = ledger.serial + 1;
  const adjustments = inserted(
    ledger.adjustments.filter((each) => !isReplaced(each)),
    { ...given, serial },
  );
  const excess = adjustments.slice(0, -MOST_ADJUSTMENTS);
  return settleAdjustments({ ...ledger, adjustments, serial }, (each) => excess.includes(each), policy);
}

export function withNewCycle(ledger: Ledger, cycle: Omit<RecentCycle, 'serial'>, policy: Policy): Ledger {
  const serial = ledger.serial + 1;
  let rest = { ...ledger, serial, cycles: inserted(ledger.cycles, { ...cycle, serial }) };
  while (rest.cycles.length > (rest.cycles[0]?.waiting ? MOST_CYCLES : RECENT_CYCLES))
    rest = settleOldest(rest, policy);
  return rest;
}

function endOfOldest({ cycles }: Ledger, policy: Policy): number {
  const { at, endedAt } = cycles[0] as RecentCycle;
  return Math.min(endedAt ?? Infinity, cycles[1]?.at ?? Infinity, at + timeoutMsOf(policy));
}

function settleOldest(ledger: Ledger, policy: Policy): Ledger {
  const cycle = ledger.cycles[0] as RecentCycle;
  const end = endOfOldest(ledger, policy);
  const before = settleAdjustments(
    ledger,
    ({ at, serial }) => at < end || (at === end && serial < cycle.serial),
    policy,
  );
  return { ...before, settled: afterCycle(before.settled, cycle, end, policy), cycles: ledger.cycles.slice(1) };
}

function settleAdjustments(ledger: Ledger, isDue: (adjustment: Adjustment) => boolean, policy: Policy): Ledger {
  const due = ledger.adjustments.filter(isDue);
  if (due.length === 0) return ledger;
  const settled = due.reduce((standing, each) => afterAdjustment(standing, each, policy), ledger.settled);
  return { ...ledger, settled, adjustments: ledger.adjustments.slice(due.length) };
}

function inserted<Entry extends { at: number }>(entries: Entry[], entry: Entry): Entry[] {
  return entries.toSpliced(entries.findLastIndex(({ at }) => at <= entry.at) + 1, 0, entry);
}
