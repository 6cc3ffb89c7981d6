import { DEFAULT_ORG } from '../org.js';
import { SCAN_EVENT_TYPES, ScanEvent } from '../scan-event.js';
import { fieldSorter, objectOf, readType, wrongTopic } from './fields.js';
import { readScore } from './numbers.js';
import { missing } from './refusal.js';
import { readAt } from './times.js';
import { checkSize, readOrg, readSource, readText } from './values.js';

export const SCAN_EVENT_COLUMNS = Object.keys(ScanEvent.shape);
const sortFields = fieldSorter(SCAN_EVENT_COLUMNS);

export function readScanEvent(row: unknown, nowMs: number, org = DEFAULT_ORG): ScanEvent {
  const { known } = sortFields(objectOf(row));
  const type = readType(known.type) ?? missing('type', `use one of ${SCAN_EVENT_TYPES.join(', ')}`);
  if (type === 'signal' || type === 'decision') throw wrongTopic(type);
  const event: ScanEvent = {
    type,
    org: readOrg(known.org, org),
    source: readSource(known.source),
    at: readAt(known.at, nowMs),
    cycle: readText('cycle', known.cycle),
    score:
      type === 'source-score' ? (readScore('score', known.score) ?? missing('score', 'give one from 0 to 1')) : null,
    reason: readText('reason', known.reason),
  };
  checkSize([event.org, event.source, event.cycle, event.reason]);
  return event;
}
