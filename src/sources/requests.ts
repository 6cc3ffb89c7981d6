import { scans, verdicts } from '../../topology/topics.js';
import type { Listed } from '../config/sources.js';
import { policyOf, settingsOf } from '../control/in-force.js';
import type { SourceHealth } from '../events/source-health.js';
import { counterOf, type Verdict } from '../events/verdict.js';
import { repoOf } from '../identity/subject.js';
import type { Position } from '../runtime/schema/fields.js';
import type { Task } from '../runtime/stage.js';
import { Admissions } from './admissions.js';
import type { Refusal, Request } from './gate.js';
import { autoKill } from './gates/auto-kill.js';
import { killList } from './gates/kill-list.js';
import { rateLimit } from './gates/rate-limit.js';
import { conditionOf, saveHealth } from './health.js';
import { listingOf } from './manifest.js';

/** In order. */
export const SOURCE_GATES = [killList, autoKill, rateLimit];

export interface OpenRequest extends Request {
  listed: Listed | null;
  admissions: Admissions;
}

export type Drop = Refusal & { gate: string };

export function requestFor(task: Task, health: SourceHealth, at: number): OpenRequest {
  const { org, source } = health;
  const policy = policyOf(task, org);
  const listed = listingOf(health, settingsOf(task, org).sources);
  const admissions = new Admissions(task, org, source);
  return { ...conditionOf(health, listed, at, policy), at, health, policy, listed, admissions };
}

/** Asks the gates, and changes nothing. */
export function dropOf(request: Request, task: Task): Drop | null {
  for (const gate of SOURCE_GATES) {
    const refusal = gate.judge(request, task);
    if (refusal) return { ...refusal, gate: gate.name };
  }
  return null;
}

export function admit(task: Task, request: OpenRequest, cycle: string | null, position: Position): void {
  const { health, listed, at } = request;
  const { org, source } = health;
  const isProbation = request.exhaustedSince !== null && !health.isPinned;
  request.admissions.add({ at, cycle, position });
  saveHealth(task, { ...health, admittedAt: Math.max(at, health.admittedAt ?? at) });
  task.emit(scans, { org, source, at, cycle, scanner: listed?.scanner ?? null, isProbation });
  record(task, request, position, { gate: null, reason: isProbation ? 'probation' : null, matched: null, until: null });
}

export function record(
  task: Task,
  { health: { org, source }, at }: Request,
  position: Position,
  { details, ...found }: Pick<Verdict, 'gate' | 'reason' | 'matched' | 'until'> & Pick<Refusal, 'details'>,
): void {
  const verdict: Verdict = {
    ...found,
    org,
    stage: 'sources',
    kind: 'source',
    outcome: found.gate ? 'dropped' : 'admitted',
    at,
    position,
    subject: null,
    repo: repoOf(source),
    card: null,
    source,
    url: null,
    title: null,
    details: details ? JSON.stringify(details) : null,
  };
  task.emit(verdicts, verdict);
  task.count(org, 'sources.in', at);
  task.count(org, counterOf(verdict), at);
}
