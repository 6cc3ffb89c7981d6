import { verdicts } from '../../topology/topics.js';
import type { Signal } from '../events/signal.js';
import { counterOf, type Verdict } from '../events/verdict.js';
import type { Position } from '../runtime/schema/fields.js';
import type { Task } from '../runtime/stage.js';
import type { Drop } from './gate.js';

export const SIGNALS_IN = 'signals.in';

/** What a verdict says about its signal. An `Arrival` is one. */
export interface Judged {
  signal: Pick<Signal, 'org' | 'at' | 'source' | 'url' | 'title'>;
  identity: { subject: string; repo: string | null };
  position: Position;
}

const counters = new Map<string | null, string>();

export function recordIngestDrop(task: Task, judged: Judged, gate: string, drop: Drop): void {
  record(task, 'ingest', judged, gate, drop, null);
}

export function recordDrop(task: Task, judged: Judged, gate: string, drop: Drop, card: string | null): void {
  record(task, 'triage', judged, gate, drop, card);
}

export function recordQueued(task: Task, judged: Judged, card: string, reason: string | null): void {
  record(task, 'triage', judged, null, { reason, matched: null, until: null }, card);
}

function record(
  task: Task,
  stage: Verdict['stage'],
  { signal, identity, position }: Judged,
  gate: string | null,
  { reason, matched, until }: Pick<Verdict, 'reason' | 'matched' | 'until'>,
  card: string | null,
): void {
  const { org, at, source, url, title } = signal;
  const { subject, repo } = identity;
  const outcome = gate ? 'dropped' : 'queued';
  const kind = 'signal';
  task.emit(verdicts, {
    org,
    stage,
    kind,
    outcome,
    gate,
    reason,
    at,
    position,
    subject,
    repo,
    card,
    source,
    url,
    title,
    matched,
    until,
    details: null,
  });
  // Joining the name anew would cost each drop a string and its hash.
  const counter = counters.get(gate) ?? counterOf({ kind, outcome, gate });
  counters.set(gate, counter);
  task.count(org, counter, at);
}
