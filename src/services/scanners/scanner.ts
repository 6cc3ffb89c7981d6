import { hash } from 'node:crypto';
import type { GitHubConfig } from '../../config/sources.js';
import { MINUTE_MS } from '../../runtime/time.js';
import type { Found } from '../../sources/scan.js';
import { boundedFetch, retryAfterMs } from '../http.js';

/** What a scanner takes from the process that runs it. */
export interface Surroundings {
  github: GitHubConfig | undefined;
  env: NodeJS.ProcessEnv;
  /** Where commands run: the config file's folder. */
  folder: string;
}

export interface ScanContext<Cursor> extends Surroundings {
  org: string;
  at: number;
  /** Null on a first scan. */
  cursor: Cursor | null;
  /** Nothing published before this is news: the first scan's time, less the look-back. */
  sinceMs: number;
  stop: AbortSignal;
}

/** A signal as a scanner sees it. Intake checks it, as it does any producer's. */
export interface Item {
  url: string | null;
  title: string | null;
  repoId?: string | null;
  content?: string | null;
  actor?: string | null;
  publishedAt?: number | null;
  metadata?: Record<string, unknown>;
}

export interface Scanned<Cursor> {
  items: Item[];
  cursor: Cursor;
  /** What it had to leave out. */
  note?: string;
  /** Events that are already past intake. */
  found?: Found[];
}

/** The message is logged, so it holds no URL or secret. */
export class ScanFailure extends Error {
  override name = 'ScanFailure';

  constructor(
    message: string,
    readonly extras: { notBefore?: number; found?: Found[] } = {},
  ) {
    super(message);
  }
}

/** Keeps a cursor within one record. Past it, the signal gates catch the repeats. */
const MOST_SEEN = 5000;

/** For a listing that repeats itself: the items that the last one lacked, and what to remember of this one. */
export function unseen(items: Item[], seenBefore: string[] = []): { items: Item[]; seen: string[] } {
  const known = new Set(seenBefore);
  const byKey = new Map(
    items.map((item) => [hash('sha256', `${item.url}\n${item.title}`, 'base64').slice(0, 12), item]),
  );
  return {
    items: [...byKey].filter(([key]) => !known.has(key)).map(([, item]) => item),
    seen: [...new Set([...byKey.keys(), ...seenBefore])].slice(0, Math.min(MOST_SEEN, 2 * byKey.size + 100)),
  };
}

/** A 2xx or a 304. */
export async function get(url: URL, headers: Record<string, string>, { at, stop }: ScanContext<unknown>) {
  const reply = await boundedFetch(url, { headers, signal: stop });
  if (reply.ok || reply.status === 304) return reply;
  const waitMs = retryAfterMs(reply.headers, at) ?? (reply.status === 429 ? MINUTE_MS : null);
  throw new ScanFailure(`${url.host} answered ${reply.status}`, waitMs === null ? {} : { notBefore: at + waitMs });
}

export function timeOf(text: string | null | undefined): number | null {
  const ms = Date.parse(text ?? '');
  return Number.isNaN(ms) ? null : ms;
}
