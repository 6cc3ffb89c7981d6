import * as z from 'zod';
import { Build, type Scores } from '../../events/build.js';
import { MapVerdict } from '../../events/candidate.js';
import { CATEGORIES } from '../../events/mapped-source.js';
import { UsageError } from '../../runtime/errors.js';
import { presenter } from '../../runtime/schema/presenter.js';
import { categoryOf } from '../../source-map/gate.js';
import { UNTAGGED } from '../../source-map/questions.js';
import { picksOf, scoresOf, starBaseline } from '../../source-map/scores.js';
import { buildShelf, buildsOf, mappedShelf, verdictsOf } from '../../views/map.js';
import type { ViewStore } from '../../views/view-store.js';
import { policyIn } from '../policy.js';
import type { Session } from '../session.js';
import { type Rescore, rescore } from './rescore.js';

export const ShownCandidate = z.object({
  ...MapVerdict.omit({ name: true }).shape,
  repo: z.string().describe('As it was spelled.'),
  source: z.string().describe('Case-folded.'),
  category: z.enum(CATEGORIES).nullable(),
  isCompetitor: z.boolean(),
  isFirstParty: z.boolean(),
  nicheTags: z.array(z.string()),
  isActive: z.boolean().describe('It is on the map now.'),
});
export type ShownCandidate = z.input<typeof ShownCandidate>;
export type ShownBuild = z.input<typeof Build>;

export const showBuild = presenter(Build);
const showCandidate = presenter(ShownCandidate);

export interface ShownMap {
  build: ShownBuild;
  /** Best first, and then those that the prefilter stopped. */
  candidates: ShownCandidate[];
  /** The activated sources under each niche tag, and under `untagged`. */
  views: { slug: string; description: string; repos: string[] }[];
  /** Every source on the map now, from this build or another. */
  active: string[];
  /** Null until 30 days after the build. */
  rescore: Rescore | null;
}

/** What stands for the star baseline in place of a build's id. */
const BASELINE = 'baseline';

export interface MapComparison {
  /** The build's id, or `baseline`. */
  name: string;
  model: string | null;
  scores: Scores;
  cost: Build['cost'] | null;
  rescore: Rescore | null;
  /** The repos that none of the others chose. */
  only: string[];
}

/** By its id or the start of it; else the newest. */
export function buildNamed(builds: Build[], id: string | undefined): Build {
  const named = builds.filter((build) => build.id.startsWith(id ?? ''));
  if (id !== undefined && named.length > 1) throw new UsageError(`more than one build starts with "${id}"`);
  if (named[0]) return named[0];
  throw new UsageError(
    id === undefined ? 'there is no build yet; start one with: sluice map build' : `there is no build ${id}`,
  );
}

/** The named build, or else the newest that is done, trials last. */
export function finishedBuild(store: ViewStore, org: string, id?: string): Build {
  const all = buildsOf(store, org);
  const done = all.filter(({ status }) => status === 'done');
  const build = (id === undefined && (done.find(({ brief }) => !brief.isTrial) ?? done[0])) || buildNamed(all, id);
  if (build.status === 'done') return build;
  throw new UsageError(`build ${build.id} is not done: ${build.status}${build.reason ? `, ${build.reason}` : ''}`);
}

export async function mapBuilds({ view, org }: Session): Promise<ShownBuild[]> {
  return buildsOf(await view.catchUp([buildShelf]), org).map(showBuild);
}

export async function mapBuild({ view, org }: Session, id?: string): Promise<ShownBuild> {
  return showBuild(buildNamed(buildsOf(await view.catchUp([buildShelf]), org), id));
}

export async function showMap({ view, org, now }: Session, id?: string): Promise<ShownMap | null> {
  const store = await view.catchUp();
  if (id === undefined && !buildsOf(store, org).some(({ status }) => status === 'done')) return null;
  const build = finishedBuild(store, org, id);
  const verdicts = verdictsOf(store, org, build.id);
  const active = new Set(mappedShelf.list(store, org).flatMap(({ source, isActive }) => (isActive ? source : [])));
  const candidates = verdicts.map((verdict) => {
    const category = categoryOf(verdict);
    const derived = { category, isCompetitor: category === 'competitor', isFirstParty: category === 'first_party' };
    return showCandidate({
      ...verdict,
      ...derived,
      repo: verdict.name,
      source: verdict.repo,
      nicheTags: verdict.ranking?.nicheTags ?? [],
      isActive: active.has(verdict.repo),
    });
  });
  const activated = candidates.filter(({ decision }) => decision === 'activated');
  const views = [...(build.plan?.nicheTags ?? []), { slug: UNTAGGED, description: 'No niche tag' }].flatMap((tag) => {
    const repos = activated
      .filter(({ nicheTags }) => (nicheTags.length > 0 ? nicheTags : [UNTAGGED]).includes(tag.slug))
      .map(({ source }) => source);
    return repos.length > 0 ? { ...tag, repos } : [];
  });
  return {
    build: showBuild(build),
    candidates,
    views,
    active: [...active].sort(),
    rescore: rescore(store, build, verdicts, now()),
  };
}

/** Builds side by side. `baseline` picks by stars from the first build's candidates, and is added to a lone build. */
export async function compareMaps({ view, org, now }: Session, names: string[] = []): Promise<MapComparison[]> {
  const store = await view.catchUp();
  const { maxSources } = policyIn(store, org).mapGate;
  const ids = names.filter((name) => name !== BASELINE);
  const sides = (ids.length > 0 ? ids : [undefined]).map((id) => {
    const build = finishedBuild(store, org, id);
    const verdicts = verdictsOf(store, org, build.id);
    const picks = picksOf(verdicts, maxSources);
    const { id: name, brief, cost } = build;
    return {
      name,
      model: brief.rankModels?.model ?? null,
      cost: cost as Build['cost'] | null,
      rescore: rescore(store, build, verdicts, now()),
      verdicts,
      picks,
    };
  });
  if (sides.length === 1 || names.includes(BASELINE)) {
    const verdicts = sides[0]?.verdicts ?? [];
    sides.push({
      name: BASELINE,
      model: null,
      cost: null,
      rescore: null,
      verdicts,
      picks: starBaseline(verdicts, maxSources),
    });
  }
  return sides.map(({ verdicts, picks, ...side }, index) => {
    const others = new Set(sides.flatMap((other, at) => (at === index ? [] : other.picks.map(({ repo }) => repo))));
    return {
      ...side,
      scores: scoresOf(picks),
      only: picks.map(({ repo }) => repo).filter((repo) => !others.has(repo)),
    };
  });
}
