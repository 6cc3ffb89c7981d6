import { cycleEnds } from '../../topology/topics.js';
import { policyOf } from '../control/in-force.js';
import type { ScanEvent } from '../events/scan-event.js';
import type { SourceHealth } from '../events/source-health.js';
import type { Position } from '../runtime/schema/fields.js';
import type { Task } from '../runtime/stage.js';
import { DAY_MS } from '../runtime/time.js';
import { healthOf, saveHealth } from './health.js';
import { withAdjustment } from './ledger.js';
import { admit, dropOf, record, requestFor } from './requests.js';

const LONGEST_FAILURE = 500;

export function applyScanEvent(event: ScanEvent, task: Task, position: Position): void {
  const { type, org, source, at, cycle } = event;
  const health = healthOf(task, org, source);
  switch (type) {
    case 'scan-request': {
      const request = requestFor(task, health, at);
      const drop = dropOf(request, task);
      if (drop) record(task, request, position, drop);
      else admit(task, request, cycle, position);
      return;
    }
    case 'source-score': {
      const score = { type: 'score', at, score: event.score as number, position } as const;
      saveHealth(task, { ...health, ledger: withAdjustment(health.ledger, score, policyOf(task, org)) });
      return;
    }
    case 'scan-completed':
      task.emit(cycleEnds, { org, source, cycle, at, type: 'ended', relevance: null });
      if (isLatest(health, at)) saveHealth(task, { ...health, completedAt: at, failure: null, failures: 0 });
      return;
    case 'scan-failed': {
      task.emit(cycleEnds, { org, source, cycle, at, type: 'failed', relevance: null });
      const failure = event.reason?.slice(0, LONGEST_FAILURE) ?? 'no reason was given';
      const failed = isLatest(health, at) ? { failedAt: at, failure, failures: health.failures + 1 } : {};
      saveHealth(task, { ...release(task, health, event), ...failed });
      return;
    }
  }
}

function isLatest({ completedAt, failedAt }: SourceHealth, at: number): boolean {
  return at >= Math.max(completedAt ?? at, failedAt ?? at);
}

/** Gives back the cooldown, and the turn of probation, that the failed scan took. */
function release(task: Task, health: SourceHealth, { at, cycle }: ScanEvent): SourceHealth {
  const { admissions, cooldownMs } = requestFor(task, health, at);
  const earlier = admissions.between(at - Math.max(cooldownMs, DAY_MS), at);
  const admission = earlier.findLast((each) => cycle === null || (each.cycle ?? cycle) === cycle);
  if (!admission) return health;
  admissions.release(admission);
  return admission.at === health.admittedAt ? { ...health, admittedAt: null } : health;
}
