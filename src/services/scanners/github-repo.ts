import * as z from 'zod';
import type { SourceOfKind } from '../../config/sources.js';
import { repoOf } from '../../identity/subject.js';
import { Account, isMachine, readListing } from './github-pages.js';
import { type Item, type ScanContext, type Scanned, timeOf, unseen } from './scanner.js';

interface IssuesCursor {
  etag: string | null;
  lastNumber: number;
}

interface ReleasesCursor {
  etag: string | null;
  seen: string[];
}

interface Cursor {
  issues?: IssuesCursor;
  releases?: ReleasesCursor;
}

const Issue = z.object({
  number: z.number(),
  html_url: z.string(),
  title: z.string(),
  body: z.string().nullish(),
  user: Account,
  state: z.string().optional(),
  comments: z.number().optional(),
  labels: z.array(z.union([z.string(), z.object({ name: z.string() }).transform(({ name }) => name)])).default([]),
  created_at: z.string(),
  pull_request: z.unknown().optional(),
});
type Issue = z.output<typeof Issue>;

const Release = z.object({
  html_url: z.string(),
  tag_name: z.string(),
  name: z.string().nullish(),
  body: z.string().nullish(),
  author: Account,
  draft: z.boolean().optional(),
  prerelease: z.boolean().optional(),
  published_at: z.string().nullish(),
});
type Release = z.output<typeof Release>;

const MOST_PAGES = 30;

export async function scanRepo(
  source: SourceOfKind<'github-repo'>,
  context: ScanContext<Cursor>,
): Promise<Scanned<Cursor>> {
  const repo = repoOf(source.name) as string;
  const issues = source.include.includes('issues') ? await scanIssues(repo, context) : null;
  const releases = source.include.includes('releases') ? await scanReleases(repo, context) : null;
  const items = [...(issues?.items ?? []), ...(releases?.items ?? [])];
  return {
    // A renamed repo's links have its new name.
    items: items.map((item) => ({ ...item, repoId: repoOf(item.url ?? '') ?? repo })),
    cursor: { issues: issues?.cursor, releases: releases?.cursor },
    note: issues?.note ?? releases?.note,
  };
}

async function scanIssues(repo: string, context: ScanContext<Cursor>): Promise<Scanned<IssuesCursor>> {
  const { lastNumber = 0, etag: known } = context.cursor?.issues ?? {};
  const isNew = ({ number, created_at }: Issue) => number > lastNumber && (timeOf(created_at) ?? 0) >= context.sinceMs;
  // With no `since` the address stays the same from scan to scan, so its ETag can match.
  const { entries, etag, isCut } = await readListing(
    {
      path: `/repos/${repo}/issues`,
      query: { state: 'all', sort: 'created', direction: 'desc', per_page: 100 },
      page: z.array(Issue),
      mostPages: MOST_PAGES,
      etag: known,
      isEnough: (page) => !page.slice(-1).some(isNew),
    },
    context,
  );
  return {
    items: entries.filter((issue) => isNew(issue) && !issue.pull_request && !isMachine(issue.user)).map(issueItem),
    cursor: { etag, lastNumber: Math.max(lastNumber, ...entries.map(({ number }) => number)) },
    note: isCut ? `read only the newest ${entries.length} issues and pull requests` : undefined,
  };
}

async function scanReleases(repo: string, context: ScanContext<Cursor>): Promise<Scanned<ReleasesCursor>> {
  const known = context.cursor?.releases;
  const isRecent = ({ draft, published_at }: Release) =>
    !draft && (timeOf(published_at) ?? -Infinity) >= context.sinceMs;
  const newsOf = (releases: Release[]) =>
    unseen(
      releases.filter(isRecent).map((release) => releaseItem(repo, release)),
      known?.seen,
    );
  // Releases are not listed in the order that they were published, so only a page with no news ends the search.
  const { entries, etag, isCut } = await readListing(
    {
      path: `/repos/${repo}/releases`,
      query: { per_page: 30 },
      page: z.array(Release),
      mostPages: MOST_PAGES,
      etag: known?.etag,
      isEnough: (page) => newsOf(page).items.length === 0,
    },
    context,
  );
  const { items, seen } = newsOf(entries);
  return { items, cursor: { etag, seen }, note: isCut ? `read only the newest ${entries.length} releases` : undefined };
}

function issueItem({ html_url, title, body, user, created_at, state, comments, labels }: Issue): Item {
  const metadata = { kind: 'issue', state, comments, labels };
  return { url: html_url, title, content: body, actor: user?.login, publishedAt: timeOf(created_at), metadata };
}

/** Many projects release through a bot. The release is still news; it only has no person behind it. */
function releaseItem(
  repo: string,
  { html_url, tag_name, name, body, author, published_at, prerelease }: Release,
): Item {
  return {
    url: html_url,
    title: `${repo} ${name?.includes(tag_name.replace(/^v/, '')) ? name : [tag_name, name].filter(Boolean).join(': ')}`,
    content: body,
    actor: isMachine(author) ? null : author?.login,
    publishedAt: timeOf(published_at),
    metadata: { kind: 'release', tag: tag_name, prerelease },
  };
}
