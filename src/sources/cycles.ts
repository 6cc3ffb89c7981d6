import { hash } from 'node:crypto';
import type { Policy } from '../../topology/policies.js';
import { type CycleReport, cycleOf } from '../events/cycle.js';
import type { Ledger, RecentCycle } from '../events/source-health.js';
import type { Position } from '../runtime/schema/fields.js';
import { timeoutMsOf, withAdjustment, withNewCycle } from './ledger.js';
import { isBefore } from './standing.js';

const LONGEST_NAME = 64;
const NOTHING_YET = { endedAt: null, isFailed: false, waiting: 0, relevant: 0, irrelevant: 0, unanalysed: 0 };

/** Writes a report into the cycle that it is about. Gives the same ledger if it tells nothing new. */
export function withReport(before: Ledger, report: CycleReport, position: Position, policy: Policy): Ledger {
  const { type, at, relevance } = report;
  if (type === 'approved') return withAdjustment(before, { type: 'approval', at, score: 1, position }, policy);
  const ledger = relevance === 'relevant' ? { ...before, totalIcpHits: before.totalIcpHits + 1 } : before;
  const name = shortened(cycleOf(report));
  const timeoutMs = timeoutMsOf(policy);

  const named = ledger.cycles.find((cycle) => cycle.name === name && Math.abs(cycle.at - at) < timeoutMs);
  const known = named ?? (isEnd(report) ? endedBy(report, name, ledger, timeoutMs) : undefined);
  if (known) {
    const cycle = updated(known, report);
    return cycle === known ? ledger : { ...ledger, cycles: ledger.cycles.with(ledger.cycles.indexOf(known), cycle) };
  }
  if (type === 'failed' || type === 'resolved' || isPast(report, ledger, timeoutMs)) return ledger;
  return withNewCycle(ledger, updated({ ...NOTHING_YET, name, at, position, serial: 0 }, report), policy);
}

/** A file run again, or a backfill, says nothing about what the source is worth now. */
function isPast({ type, at }: CycleReport, { settled, cycles }: Ledger, timeoutMs: number): boolean {
  // In a file without times every cycle has the same one. Only a card shows that such a cycle is new.
  if (at === settled.lastCycleAt) return type !== 'opened' && type !== 'reserved';
  return isBefore(at, settled.lastCycleAt) || at <= (cycles.at(-1)?.at ?? -Infinity) - timeoutMs;
}

/** Producers often name the cycle on their signals alone, or on its end alone. Either way it is the open one. */
function endedBy(end: CycleReport, name: string, { cycles }: Ledger, timeoutMs: number): RecentCycle | undefined {
  const last = cycles.findLast(({ at }) => at <= end.at);
  if (!last || (last.endedAt ?? end.at) !== end.at) return undefined;
  if (last.name === name) return last;
  const isUnnamed = end.cycle === null || last.name === cycleOf({ cycle: null, at: last.at });
  return isUnnamed && end.at < last.at + timeoutMs ? last : undefined;
}

function updated(cycle: RecentCycle, report: CycleReport): RecentCycle {
  const { type, at, relevance } = report;
  if (isEnd(report)) {
    const isFinal = cycle.endedAt !== null && (!cycle.isFailed || at < cycle.endedAt);
    return isFinal ? cycle : { ...cycle, endedAt: Math.max(at, cycle.at), isFailed: type === 'failed' };
  }
  const isRetry = cycle.isFailed && at > (cycle.endedAt ?? at);
  const open = isRetry ? { ...cycle, endedAt: null, isFailed: false } : cycle;
  if (type === 'started') return open;
  const waiting = Math.max(0, open.waiting + Number(type === 'reserved') - Number(type === 'resolved'));
  return relevance ? { ...open, waiting, [relevance]: open[relevance] + 1 } : { ...open, waiting };
}

function isEnd({ type }: CycleReport): boolean {
  return type === 'ended' || type === 'failed';
}

/** A ledger holds many names and must fit one record. */
function shortened(name: string): string {
  return name.length > LONGEST_NAME ? hash('sha256', name) : name;
}
