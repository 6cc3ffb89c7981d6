import type { RepoFacts } from '../events/candidate.js';

export const MOST_CANDIDATES = 10_000;
export const OWNER = /^\w[\w-]{0,99}$/;
const MOST_TOPICS = 20;

/** On one line, and no longer than that. Null if nothing is left. */
export function shortened(text: string | null | undefined, chars: number): string | null {
  return (text ?? '').replace(/\s+/g, ' ').trim().slice(0, chars).toWellFormed() || null;
}

/** Texts are cut to GitHub's own limits, which keeps every record and prompt small. */
export function factsOf(repo: string, known: Partial<RepoFacts>): RepoFacts {
  return {
    repo: repo.toLowerCase(),
    name: repo,
    repoId: known.repoId ?? null,
    description: shortened(known.description, 350),
    topics: (known.topics ?? []).slice(0, MOST_TOPICS).flatMap((topic) => shortened(topic, 50) ?? []),
    language: shortened(known.language, 50),
    stars: known.stars ?? null,
    forks: known.forks ?? null,
    starsGained: known.starsGained ?? null,
    isArchived: known.isArchived ?? false,
    createdAt: known.createdAt ?? null,
    pushedAt: known.pushedAt ?? null,
    provenance: known.provenance ?? [],
    probe: known.probe ?? null,
  };
}

/** The first's facts, with its gaps filled from the second. */
export function merged(first: RepoFacts, second: RepoFacts): RepoFacts {
  const known = Object.fromEntries(Object.entries(first).filter(([, value]) => value !== null));
  return {
    ...second,
    ...known,
    topics: first.topics.length > 0 ? first.topics : second.topics,
    provenance: [...new Set([...first.provenance, ...second.provenance])],
  };
}

/** One entry for each repo, however many times it was found. */
export function distinctRepos(found: RepoFacts[]): RepoFacts[] {
  const byName = new Map<string, RepoFacts>();
  for (const next of found) byName.set(next.repo, merged(byName.get(next.repo) ?? next, next));
  return [...byName.values()];
}

export function inChunks<Item>(items: Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}
