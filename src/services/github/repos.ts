import * as z from 'zod';
import type { RepoFacts } from '../../events/candidate.js';
import { DAY_MS, SECOND_MS } from '../../runtime/time.js';
import { factsOf } from '../../source-map/facts.js';
import type { GitHub } from './client.js';

const PAGE = 100;

const time = z.iso.datetime({ offset: true }).transform(Date.parse).nullish();
const Repo = z.object({
  id: z.int(),
  full_name: z.string().regex(/^[\w-]+\/[\w.-]+$/),
  description: z.string().nullish(),
  topics: z.array(z.string()).nullish(),
  language: z.string().nullish(),
  stargazers_count: z.int().nullish(),
  forks_count: z.int().nullish(),
  archived: z.boolean().nullish(),
  created_at: time,
  pushed_at: time,
});

function factsFrom(repo: z.output<typeof Repo>, provenance: string[]): RepoFacts {
  return factsOf(repo.full_name, {
    repoId: repo.id,
    description: repo.description,
    topics: repo.topics ?? [],
    language: repo.language,
    stars: repo.stargazers_count,
    forks: repo.forks_count,
    isArchived: repo.archived ?? false,
    createdAt: repo.created_at,
    pushedAt: repo.pushed_at,
    provenance,
  });
}

/** The best matches, in GitHub's own order. */
export async function searchRepos(
  github: GitHub,
  query: string,
  limit: number,
  provenance: string,
): Promise<RepoFacts[]> {
  const found: RepoFacts[] = [];
  const perPage = Math.min(PAGE, limit);
  for (let page = 1; (page - 1) * perPage < limit; page++) {
    const { data } = await github.request('GET /search/repositories', { q: query, per_page: perPage, page });
    for (const item of data.items) {
      const repo = Repo.safeParse(item).data;
      if (repo) found.push(factsFrom(repo, [provenance]));
    }
    if (data.items.length < perPage || page * perPage >= data.total_count) break;
  }
  return found.slice(0, limit);
}

export function pathOf(name: string) {
  const [owner = '', repo = ''] = name.split('/');
  return { owner, repo };
}

/** A renamed repo comes back under its new name. */
export async function lookUpRepo(github: GitHub, name: string): Promise<RepoFacts> {
  const { data } = await github.request('GET /repos/{owner}/{repo}', pathOf(name));
  return factsFrom(Repo.parse(data), []);
}

const History = z.array(z.object({ week: z.number(), days: z.array(z.int()) }));

/** The stars gained between two times, as far back as GitHub's first page of weeks goes. */
export async function starsGained(github: GitHub, name: string, from: number, to: number): Promise<number | null> {
  const { data } = await github.request('GET /repos/{owner}/{repo}/stargazers/history', pathOf(name));
  const days = History.parse(data)
    .flatMap(({ week, days }) => days.map((stars, day) => ({ stars, at: week * SECOND_MS + day * DAY_MS })))
    .filter(({ at }) => at >= from && at <= to);
  return days.length === 0 ? null : days.reduce((sum, { stars }) => sum + stars, 0);
}
