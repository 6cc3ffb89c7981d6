import { killDecisions, scanEvents, scans, signals } from '../../topology/topics.js';
import type { UserEvent } from '../events/intake/index.js';
import type { Scan, ScannerKind } from '../events/scan.js';
import type { ScanEvent } from '../events/scan-event.js';
import { defineStage } from '../runtime/define-stage.js';
import { type Answered, input, type Service, type Task } from '../runtime/stage.js';
import { table } from '../runtime/state/stores.js';
import { deadLetters } from '../runtime/system-topics.js';
import { HOUR_MS, iso } from '../runtime/time.js';

export interface ScanCall {
  org: string;
  source: string;
  scanner: ScannerKind;
  cycle: string;
  at: number;
  /** Whatever the source's last good scan gave. */
  cursor: unknown;
}

export type Found = UserEvent | { kind: 'bad'; line: number | null; cause: string; text: string };

export interface ScanOutcome {
  /** Null keeps the cursor as it was. */
  cursor: unknown;
  isFailed: boolean;
  /** Why it failed, or what a good scan had to leave out. */
  reason: string | null;
  /** The source has asked not to be called before this. */
  notBefore: number | null;
}

export interface ScanAnswer {
  found: Found[];
  /** In the last part only. */
  outcome: ScanOutcome | null;
}

interface Progress extends Pick<ScanOutcome, 'cursor' | 'notBefore'> {
  isScanning: boolean;
}

const NEVER_SCANNED: Progress = { cursor: null, notBefore: null, isScanning: false };
const progress = table<Progress>('progress');
/** A part is cut once it is past this, which leaves room for one more event of the largest size. */
const PART_BYTES = 128 * 1024;

export const scanService: Service<ScanCall, ScanAnswer> = { name: 'scan', concurrency: 16, split, step: finish };

export const scan = defineStage({
  name: 'scan',
  inputs: [input(scans, start)],
  outputs: [signals, scanEvents, killDecisions],
  stores: [progress],
  services: [scanService],
});

function start({ org, source, scanner, at, cycle }: Scan, task: Task): void {
  if (scanner === null) return;
  const known = task.get(progress, `${org}\n${source}`) ?? NEVER_SCANNED;
  // The scan under way will fetch all that this one would.
  if (known.isScanning) return;
  const call = { org, source, scanner, cycle: cycle ?? iso(at), at, cursor: known.cursor };
  if (known.notBefore !== null && at < known.notBefore) {
    end(task, call, 'scan-failed', `it asked not to be called before ${iso(known.notBefore)}`);
    return;
  }
  task.set(progress, `${org}\n${source}`, { ...known, isScanning: true });
  task.call(scanService, call);
}

function finish(
  { request, answer: { found, outcome }, at: answeredAt }: Answered<ScanCall, ScanAnswer>,
  task: Task,
): void {
  const { org, source, cycle } = request;
  // Scans a day apart must look a day apart, however long each took. One that waited out an outage is dated afresh.
  const at = answeredAt - request.at < HOUR_MS ? request.at : answeredAt;
  for (const each of found) {
    if (each.kind === 'signal') task.emit(signals, { ...each.event, cycle, at });
    else if (each.kind === 'scan') task.emit(scanEvents, each.event);
    else if (each.kind === 'decision') task.emit(killDecisions, each.event);
    else {
      const { line, cause, text } = each;
      task.emit(deadLetters, { org, at, cause, stage: scan.name, position: null, file: source, line, text });
    }
  }
  if (!outcome) return;
  const { cursor, notBefore, isFailed, reason } = outcome;
  task.set(progress, `${org}\n${source}`, { cursor: cursor ?? request.cursor, notBefore, isScanning: false });
  end(task, { ...request, at }, isFailed ? 'scan-failed' : 'scan-completed', reason);
}

function end(task: Task, { org, source, cycle, at }: ScanCall, type: ScanEvent['type'], reason: string | null): void {
  task.emit(scanEvents, { type, org, source, at, cycle, score: null, reason });
}

function split({ found, outcome }: ScanAnswer): ScanAnswer[] {
  const parts: ScanAnswer[] = [];
  let bytes = Infinity;
  for (const each of found) {
    if (bytes > PART_BYTES) {
      parts.push({ found: [], outcome: null });
      bytes = 0;
    }
    parts.at(-1)?.found.push(each);
    bytes += Buffer.byteLength(JSON.stringify(each));
  }
  return [...parts, { found: [], outcome }];
}
