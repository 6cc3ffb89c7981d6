import { BadEvent } from '../../runtime/errors.js';
import { MAX_EVENT_BYTES } from '../../runtime/topic.js';
import { DEFAULT_ORG } from '../org.js';
import { type Analysis, Signal } from '../signal.js';
import { ANALYSIS_COLUMNS, readAnalysis } from './analysis.js';
import { type Fields, fieldSorter, objectOf, typeOf, wrongTopic } from './fields.js';
import { readRepoId, readUrl } from './links.js';
import { readMetadata } from './metadata.js';
import { readAt, readTime } from './times.js';
import { checkSize, readOrg, readSource, readText } from './values.js';

const EXACT_FIELDS = new Set(['type', ...Object.keys(Signal.shape)]);
export const SIGNAL_COLUMNS = [...EXACT_FIELDS, ...ANALYSIS_COLUMNS];
const sortFields = fieldSorter(SIGNAL_COLUMNS);
/** No UTF-16 unit takes more than three bytes in UTF-8. */
const SURELY_SMALL_CHARS = MAX_EVENT_BYTES / 3;

export function readSignal(row: unknown, nowMs: number, org = DEFAULT_ORG): Signal {
  const fields = objectOf(row);
  if (isPlainSignal(fields)) return signalOf(fields, nowMs, org, null, null);
  const type = typeOf(fields);
  if (type !== 'signal') throw wrongTopic(type);
  const { known, others } = sortFields(fields);
  const analysis = readAnalysis(known, others);
  return signalOf(known, nowMs, org, analysis, readMetadata(known.metadata, others));
}

/** Nearly every row is one: exact field names, and nothing to gather into an analysis or metadata. */
export function isPlainSignal(row: Fields): boolean {
  if ((row.type ?? 'signal') !== 'signal' || (row.analysis ?? row.metadata ?? null) !== null) return false;
  for (const key of Object.keys(row)) if (!EXACT_FIELDS.has(key)) return false;
  return true;
}

function signalOf(row: Fields, nowMs: number, org: string, analysis: Analysis | null, metadata: string | null): Signal {
  const signal: Signal = {
    org: readOrg(row.org, org),
    source: readSource(row.source),
    at: readAt(row.at, nowMs),
    cycle: readText('cycle', row.cycle),
    url: readUrl(row.url),
    title: readText('title', row.title),
    repoId: readRepoId(row.repoId),
    content: readText('content', row.content),
    contentHash: readText('contentHash', row.contentHash),
    fingerprint: readText('fingerprint', row.fingerprint),
    campaignHook: readText('campaignHook', row.campaignHook),
    actor: readText('actor', row.actor),
    publishedAt: readTime('publishedAt', row.publishedAt),
    analysis,
    metadata,
  };
  if (signal.url === null && signal.title === null && signal.repoId === null) {
    throw new BadEvent('url, title and repoId are all missing; a signal needs at least one');
  }
  checkSignalSize(signal);
  return signal;
}

function checkSignalSize(signal: Signal): void {
  const { org, source, cycle, url, title, repoId, content, contentHash, fingerprint, campaignHook, actor } = signal;
  const { analysis, metadata } = signal;
  const texts = [
    org,
    source,
    cycle,
    url,
    title,
    repoId,
    content,
    contentHash,
    fingerprint,
    campaignHook,
    actor,
    metadata,
  ];
  if (analysis) texts.push(analysis.action, analysis.brief, analysis.techStackTags.join());
  let chars = 0;
  for (const text of texts) if (text !== null) chars += text.length;
  if (chars > SURELY_SMALL_CHARS) checkSize(texts);
}
