import * as z from 'zod';
import type { SourceOfKind } from '../../config/sources.js';
import { DAY_MS, SECOND_MS } from '../../runtime/time.js';
import { textOfHtml } from './html.js';
import { get, type Item, type ScanContext, ScanFailure, type Scanned, unseen } from './scanner.js';

type Source = SourceOfKind<'hacker-news'>;

interface Cursor {
  scannedAt: number;
  seen: string[];
}

const Hit = z.object({
  objectID: z.string(),
  created_at_i: z.number(),
  title: z.string().nullish(),
  url: z.string().nullish(),
  story_text: z.string().nullish(),
  author: z.string().nullish(),
  points: z.number().nullish(),
  num_comments: z.number().nullish(),
});
type Hit = z.output<typeof Hit>;
const Page = z.object({ hits: z.array(Hit), nbPages: z.number().default(1) });

const API = 'https://hn.algolia.com/api/v1';
const HITS_PER_PAGE = 100;
/** The API pages no further than its thousandth hit. */
const MOST_PAGES = 10;
/** A story is indexed late, and earns its points later still. */
const SECOND_LOOK_MS = 2 * DAY_MS;

/** The front page, or with a query every story that matches it. */
export async function scanHackerNews(source: Source, context: ScanContext<Cursor>): Promise<Scanned<Cursor>> {
  const { cursor, at } = context;
  const sinceMs = Math.max(context.sinceMs, (cursor?.scannedAt ?? 0) - SECOND_LOOK_MS);
  const hits: Hit[] = [];
  let hasMore = true;
  for (let page = 0; hasMore && page < MOST_PAGES; page++) {
    const reply = await get(pageUrl(source, sinceMs, page), {}, context);
    const { data } = Page.safeParse(await reply.json().catch(() => null));
    if (!data) throw new ScanFailure('its reply is not a list of stories');
    hits.push(...data.hits);
    hasMore = page + 1 < data.nbPages;
  }
  // The API refuses a filter on points.
  const stories = hits.filter(({ title, points }) => title && (points ?? 0) >= source.minPoints);
  const { items, seen } = unseen(stories.map(itemOf), cursor?.seen);
  const isCut = hits.length >= MOST_PAGES * HITS_PER_PAGE;
  return {
    items,
    cursor: { scannedAt: at, seen },
    note: isCut ? `read only the newest ${hits.length} stories` : undefined,
  };
}

function pageUrl({ baseUrl = API, query }: Source, sinceMs: number, page: number): URL {
  const url = new URL(`${baseUrl.replace(/\/+$/, '')}/search_by_date`);
  url.search = new URLSearchParams({
    ...(query ? { query, tags: 'story' } : { tags: 'front_page' }),
    numericFilters: `created_at_i>${Math.max(0, Math.floor(sinceMs / SECOND_MS))}`,
    hitsPerPage: String(HITS_PER_PAGE),
    page: String(page),
  }).toString();
  return url;
}

function itemOf(hit: Hit): Item {
  const discussion = `https://news.ycombinator.com/item?id=${encodeURIComponent(hit.objectID)}`;
  return {
    url: hit.url && /^https?:\/\//i.test(hit.url) ? hit.url : discussion,
    title: hit.title ?? null,
    content: textOfHtml(hit.story_text ?? ''),
    actor: hit.author,
    publishedAt: hit.created_at_i * SECOND_MS,
    metadata: { points: hit.points, comments: hit.num_comments, discussion },
  };
}
