import * as z from 'zod';
import { isBot } from '../../identity/bots.js';
import { createGitHub, statusOf } from '../github/client.js';
import { explain } from '../github/failures.js';
import { type ScanContext, ScanFailure } from './scanner.js';

export const Account = z.object({ login: z.string(), type: z.string().optional() }).nullish();

export function isMachine(account: z.output<typeof Account>): boolean {
  return account?.type === 'Bot' || isBot(account?.login ?? '');
}

export interface Listing<Entry> {
  path: string;
  query: Record<string, string | number>;
  page: z.ZodType<Entry[]>;
  mostPages: number;
  /** Of the first page, when it was last read. */
  etag?: string | null;
  /** Whether the pages after this one can hold nothing new. */
  isEnough?(entries: Entry[]): boolean;
}

/** Reads a list, newest first, as far as it is needed. An unchanged or disabled list is an empty one. */
export async function readListing<Entry>(listing: Listing<Entry>, context: ScanContext<unknown>) {
  // A rate limit is not waited out: the scan fails, and is not tried again before the limit lifts.
  const github = createGitHub(context.github, context.env, { longestWaitSeconds: -1, retries: 0, stop: context.stop });
  const read = { entries: [] as Entry[], etag: listing.etag ?? null, isCut: false };
  for (let page = 1; page <= listing.mostPages; page++) {
    const headers = page === 1 && listing.etag ? { 'if-none-match': listing.etag } : {};
    const reply = await github.request(`GET ${listing.path}`, { ...listing.query, page, headers }).catch((error) => {
      if (statusOf(error) === 304 || statusOf(error) === 410) return null;
      const { reason, notBefore } = explain(error, context);
      throw new ScanFailure(reason, { notBefore });
    });
    if (!reply) return read;
    const { data: entries } = listing.page.safeParse(reply.data);
    if (!entries) throw new ScanFailure("its reply is not one of GitHub's lists");
    if (page === 1) read.etag = reply.headers.etag ?? null;
    read.entries.push(...entries);
    if (!reply.headers.link?.includes('rel="next"') || listing.isEnough?.(entries)) return read;
  }
  return { ...read, isCut: true };
}
