import { candidates } from '../../../topology/topics.js';
import type { Build, BuildRequest } from '../../events/build.js';
import type { Candidate, RepoFacts } from '../../events/candidate.js';
import type { Task } from '../../runtime/stage.js';
import { table } from '../../runtime/state/stores.js';
import { GITHUB_CALLS, REPOS_A_CALL } from '../calls.js';
import { distinctRepos, inChunks, MOST_CANDIDATES, merged } from '../facts.js';
import { advance, buildService, callsOpen, fail, handOn, noted } from './lane.js';
import { Pile } from './pile.js';

const found = new Pile<RepoFacts>('found');
const ownHits = table<BuildRequest['ownHits']>('own-hits');

const search = buildService('map-search', 2, ({ request, answer, at }, build, task) => {
  for (const facts of answer.value ?? []) found.add(task, build.id, facts);
  goOn(task, noted(build, answer.failure && `the search for "${request.query}" failed: ${answer.failure}`), at);
});

const lookup = buildService('map-lookup', GITHUB_CALLS, ({ answer, at }, build, task) => {
  found.update(task, build.id, answer, (given, { value }) => (value ? merged(value, given) : given));
  const failure = answer.find((each) => each.failure)?.failure ?? null;
  goOn(task, noted(build, failure && `some candidates could not be looked up: ${failure}`), at);
});

export const retrieveServices = [search, lookup];
export const retrieveStores = [...found.stores, ownHits];

export function keepGiven(task: Task, request: BuildRequest): void {
  for (const facts of request.given) found.add(task, request.build, facts);
  if (request.brief) task.set(ownHits, request.build, request.ownHits);
}

export function forget(task: Task, build: string): void {
  found.clear(task, build);
  task.delete(ownHits, build);
}

/** What users name is searched instead of what the plan names. Their own repos are too, unless they list the candidates. */
export function searchesOf({ brief, plan }: Pick<Build, 'brief' | 'plan'>, hasGiven: boolean) {
  const isPlanned = !hasGiven && brief.queries.length + brief.owners.length === 0;
  const { searchTerms, owners } = isPlanned && plan ? plan : { searchTerms: brief.queries, owners: brief.owners };
  const allOwners = new Set([...owners, ...(hasGiven ? [] : brief.ownOwners)]);
  return [
    ...searchTerms.map((query) => ({ query, provenance: `search:${query}` })),
    ...[...allOwners].map((owner) => ({ query: `user:${owner}`, provenance: `owner:${owner}` })),
  ];
}

export function retrieve(task: Task, build: Build, at: number): void {
  const { org, id, brief } = build;
  const given = found.all(task, id);
  for (const each of searchesOf(build, given.length > 0))
    task.call(search, { org, build: id, ...each, limit: brief.resultsPerQuery });
  if (brief.hasToken && brief.basedOn === null) {
    const targets = given.map(({ repo, repoId }, index) => ({ index, repo, repoId }));
    for (const some of inChunks(targets, REPOS_A_CALL)) task.call(lookup, { org, build: id, targets: some });
  }
  goOn(task, { ...build, step: 'retrieve', total: callsOpen(task, id) }, at);
}

function goOn(task: Task, before: Build, at: number): void {
  const open = callsOpen(task, before.id);
  const build = advance(task, before, at, { done: before.total - open });
  if (open > 0) return;
  const repos = distinctRepos(found.all(task, build.id));
  const hits = new Map(task.get(ownHits, build.id)?.map(({ repo, hits }) => [repo, hits]));
  const kept = repos.slice(0, MOST_CANDIDATES).map((facts) => candidateOf(facts, build, hits.get(facts.repo) ?? 0));
  const cut =
    repos.length > kept.length ? `only the first ${kept.length} of ${repos.length} candidates were kept` : null;
  if (kept.length === 0) fail(task, build, at, 'no candidates were found');
  else handOn(task, noted(build, cut), at, candidates, 'prefilter', kept);
}

function candidateOf(facts: RepoFacts, { org, id, requestedAt, brief }: Build, ownHits: number): Candidate {
  const owner = facts.repo.slice(0, facts.repo.indexOf('/'));
  // An exclusion that is not `owner/repo` or `owner/*` is a matter of meaning, and left to the ranker.
  const isExcluded = brief.exclusions.some((exclusion) => [facts.repo, `${owner}/*`].includes(exclusion.toLowerCase()));
  return {
    org,
    build: id,
    at: requestedAt,
    ...facts,
    isOwn: brief.ownOwners.includes(owner),
    isExcluded,
    ownHits,
    ranking: null,
  };
}
