import { DECISIONS, Decision } from '../decision.js';
import { DEFAULT_ORG } from '../org.js';
import { fieldSorter, objectOf, readType, wrongTopic } from './fields.js';
import { missing, refusal } from './refusal.js';
import { readAt } from './times.js';
import { checkSize, readFlag, readName, readOrg, readTags, readText } from './values.js';

export const DECISION_COLUMNS = ['type', ...Object.keys(Decision.shape), 'tags'];
const sortFields = fieldSorter(DECISION_COLUMNS);
const CHOICES = `use one of ${DECISIONS.join(', ')}`;

export function readDecision(row: unknown, nowMs: number, org = DEFAULT_ORG): Decision {
  const { known } = sortFields(objectOf(row));
  const type = readType(known.type) ?? 'decision';
  if (type !== 'decision') throw wrongTopic(type);
  const event: Decision = {
    org: readOrg(known.org, org),
    subject: readText('subject', known.subject) ?? missing('subject', 'name a card id, a URL or owner/repo'),
    decision: readWord(known.decision),
    at: readAt(known.at, nowMs),
    reason: readText('reason', known.reason),
    techStackTags: readTags('techStackTags', known.techStackTags ?? known.tags),
    title: readText('title', known.title),
    source: readName('source', known.source),
    forever: readFlag('forever', known.forever),
    origin: readText('origin', known.origin),
  };
  if (event.forever && event.decision !== 'KILL') {
    throw refusal('forever', known.forever, `only a KILL can be; leave it out of a ${event.decision}`);
  }
  checkSize([
    event.org,
    event.subject,
    event.reason,
    event.techStackTags.join(),
    event.title,
    event.source,
    event.origin,
  ]);
  return event;
}

function readWord(value: unknown): Decision['decision'] {
  const word = readText('decision', value)?.toUpperCase() ?? missing('decision', CHOICES);
  const decision = DECISIONS.find((known) => known === word);
  if (decision) return decision;
  throw refusal('decision', value, `is not a decision; ${CHOICES}`);
}
