import * as z from 'zod';
import type { SourceOfKind } from '../../config/sources.js';
import { DAY_MS, utcDate } from '../../runtime/time.js';
import { Account, readListing } from './github-pages.js';
import { type Item, type ScanContext, type Scanned, timeOf, unseen } from './scanner.js';

interface Cursor {
  seen: string[];
}

const Repo = z.object({
  full_name: z.string(),
  html_url: z.string(),
  description: z.string().nullish(),
  owner: Account,
  created_at: z.string().nullish(),
  stargazers_count: z.number().optional(),
  forks_count: z.number().optional(),
  language: z.string().nullish(),
  topics: z.array(z.string()).optional(),
});

const LARGEST_PAGE = 100;

/** Rising repos: the most starred of those created within the look-back. GitHub has no API for its trending page. */
export async function scanSearch(
  { query, minStars, limit, lookbackDays }: SourceOfKind<'github-search'>,
  context: ScanContext<Cursor>,
): Promise<Scanned<Cursor>> {
  const qualifiers = Object.entries({ created: utcDate(context.at - lookbackDays * DAY_MS), stars: minStars })
    .filter(([name]) => !query.includes(`${name}:`))
    .map(([name, least]) => `${name}:>=${least}`);
  const { entries } = await readListing(
    {
      path: '/search/repositories',
      query: { q: [query, ...qualifiers].join(' ').trim(), sort: 'stars', per_page: Math.min(limit, LARGEST_PAGE) },
      page: z.object({ items: z.array(Repo) }).transform(({ items }) => items),
      mostPages: Math.ceil(limit / LARGEST_PAGE),
    },
    context,
  );
  const { items, seen } = unseen(entries.slice(0, limit).map(itemOf), context.cursor?.seen);
  return { items, cursor: { seen } };
}

function itemOf(repo: z.output<typeof Repo>): Item {
  const { full_name, description, language, topics } = repo;
  return {
    url: repo.html_url,
    title: description ? `${full_name}: ${description}` : full_name,
    repoId: full_name,
    content: description,
    actor: repo.owner?.login,
    publishedAt: timeOf(repo.created_at),
    metadata: { stars: repo.stargazers_count, forks: repo.forks_count, language, topics },
  };
}
