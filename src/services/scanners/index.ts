import { hash } from 'node:crypto';
import { SourceConfig } from '../../config/sources.js';
import { messageOf } from '../../runtime/errors.js';
import { DAY_MS } from '../../runtime/time.js';
import type { ScanAnswer, ScanCall } from '../../sources/scan.js';
import { redact } from '../redact.js';
import { foundOf } from './found.js';
import { type ScanContext, ScanFailure, type Scanned, type Surroundings } from './scanner.js';

/** Around each scanner's own cursor. */
interface Cursor {
  /** Stands for the source's settings. When they change, it starts afresh. */
  settings: string;
  sinceMs: number;
  own: never;
}

const DEFAULT_LOOKBACK_DAYS = 7;
/** However long a source asks to be left alone, it is tried again after this. */
const LONGEST_PAUSE_MS = DAY_MS;

/** `sources` are the org's, from the local config. The log names a source, and never says how to reach it. */
export async function performScan(
  call: ScanCall,
  sources: SourceConfig[],
  surroundings: Surroundings,
  stop: AbortSignal,
): Promise<ScanAnswer> {
  const source = sources.find(({ name }) => name === call.source) ?? mappedRepo(call);
  if (source) return scanOnce(source, call, surroundings, stop);
  return failed(new ScanFailure('the process that runs the scan stage does not have it in its config'), call.at);
}

/** A failure is an answer like any other: the schedule retries it. */
export async function scanOnce(
  source: SourceConfig,
  { org, at, cursor: stored }: Pick<ScanCall, 'org' | 'at' | 'cursor'>,
  surroundings: Surroundings,
  stop: AbortSignal,
): Promise<ScanAnswer> {
  const settings = hash('sha256', JSON.stringify({ ...source, cooldownHours: null })).slice(0, 8);
  const known = (stored as Cursor | null)?.settings === settings ? (stored as Cursor) : null;
  const sinceMs =
    known?.sinceMs ?? at - ('lookbackDays' in source ? source.lookbackDays : DEFAULT_LOOKBACK_DAYS) * DAY_MS;
  try {
    const context = { ...surroundings, org, at, sinceMs, stop, cursor: known?.own ?? null };
    const { items, found = [], cursor: own, note = null } = await scanned(source, context);
    // Oldest first, so that of two posts about one thing the original opens the card.
    const inOrder = items.toSorted((a, b) => (a.publishedAt ?? at) - (b.publishedAt ?? at));
    return {
      found: [...found, ...inOrder.map((item) => foundOf(item, org, source.name, at))],
      outcome: { cursor: { settings, sinceMs, own }, isFailed: false, reason: note, notBefore: null },
    };
  } catch (error) {
    stop.throwIfAborted();
    return failed(error, at);
  }
}

/** Each scanner's libraries load only if it is used. */
async function scanned(source: SourceConfig, context: ScanContext<never>): Promise<Scanned<unknown>> {
  switch (source.kind) {
    case 'github-repo':
      return (await import('./github-repo.js')).scanRepo(source, context);
    case 'github-search':
      return (await import('./github-search.js')).scanSearch(source, context);
    case 'hacker-news':
      return (await import('./hacker-news.js')).scanHackerNews(source, context);
    case 'feed':
      return (await import('./feed.js')).scanFeed(source, context);
    case 'command':
      return (await import('./command.js')).scanCommand(source, context);
    case 'outside':
      throw new ScanFailure('the config leaves it to an outside scanner');
  }
}

function mappedRepo({ scanner, source }: ScanCall): SourceConfig | undefined {
  return scanner === 'github-repo' ? SourceConfig.safeParse({ kind: scanner, name: source }).data : undefined;
}

function failed(error: unknown, at: number): ScanAnswer {
  const { found = [], notBefore: asked } = error instanceof ScanFailure ? error.extras : {};
  const notBefore = asked === undefined ? null : Math.min(asked, at + LONGEST_PAUSE_MS);
  return { found, outcome: { cursor: null, isFailed: true, reason: redact(messageOf(error), []), notBefore } };
}
