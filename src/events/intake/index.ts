import type { Decision } from '../decision.js';
import { DEFAULT_ORG } from '../org.js';
import type { ScanEvent } from '../scan-event.js';
import type { Signal } from '../signal.js';
import { objectOf, typeOf } from './fields.js';
import { DECISION_COLUMNS, readDecision } from './read-decision.js';
import { readScanEvent, SCAN_EVENT_COLUMNS } from './read-scan-event.js';
import { isPlainSignal, readSignal, SIGNAL_COLUMNS } from './read-signal.js';

/*
 * Intake makes events of whatever users write, or throws `BadEvent`. It also checks every record read from the log, so
 * each reader is pure, and gives its own output back unchanged: as it is, through Avro, and as `export` prints it.
 */

export { readDecision, readScanEvent, readSignal };

/** Every field that a file of events may name. The most telling come first, for messages. */
export const EVENT_COLUMNS: readonly string[] = [
  ...new Set([
    'source',
    'url',
    'title',
    'at',
    'subject',
    'decision',
    ...SIGNAL_COLUMNS,
    ...DECISION_COLUMNS,
    ...SCAN_EVENT_COLUMNS,
  ]),
];

export type UserEvent =
  { kind: 'signal'; event: Signal } | { kind: 'decision'; event: Decision } | { kind: 'scan'; event: ScanEvent };

export function readEvent(row: unknown, nowMs: number, org = DEFAULT_ORG): UserEvent {
  const fields = objectOf(row);
  const type = isPlainSignal(fields) ? 'signal' : typeOf(fields);
  if (type === 'signal') return { kind: 'signal', event: readSignal(row, nowMs, org) };
  if (type === 'decision') return { kind: 'decision', event: readDecision(row, nowMs, org) };
  return { kind: 'scan', event: readScanEvent(row, nowMs, org) };
}
