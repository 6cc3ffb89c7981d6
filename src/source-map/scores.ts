import type { Scores } from '../events/build.js';
import type { Candidate, MapVerdict } from '../events/candidate.js';
import { contentClue } from './prefilter/content.js';

const BASELINE_MIN_STARS = 50;
const BASELINE_MIN_FORKS = 10;

/** What a build chose. With no LLM that is the best of those whose only fault is having no tag. */
export function picksOf(verdicts: MapVerdict[], maxSources: number): MapVerdict[] {
  const isRanked = verdicts.some(({ ranking }) => ranking !== null);
  const activated = verdicts.filter(({ decision }) => decision === 'activated');
  if (isRanked || activated.length > 0) return activated;
  return verdicts.filter(({ rules }) => rules.join() === 'untagged').slice(0, maxSources);
}

/** What choosing by popularity would take from the same candidates. */
export function starBaseline<Repo extends Candidate>(candidates: Repo[], maxSources: number): Repo[] {
  return candidates
    .filter(({ stars, forks }) => (stars ?? 0) >= BASELINE_MIN_STARS || (forks ?? 0) >= BASELINE_MIN_FORKS)
    .sort((a, b) => (b.stars ?? 0) - (a.stars ?? 0) || (a.repo < b.repo ? -1 : 1))
    .slice(0, maxSources);
}

/** A score is taken over the sources that have the facts for it, and is null if none has. */
export function scoresOf(sources: Candidate[]): Scores {
  const probes = sources.flatMap(({ probe }) => probe ?? []);
  const rankings = sources.flatMap(({ ranking }) => ranking ?? []);
  const people = probes.map((probe) => probe.people);
  const isAntiPattern = ({ isExcluded, ranking }: Candidate) => isExcluded || ranking?.isAntiPattern;
  const distinct = (values: unknown[]) => new Set(values).size;
  const ofRanked = (value: number) => (rankings.length === 0 ? null : value);
  return {
    sources: sources.length,
    ...yieldScoresOf(people),
    median_contributor_ratio: median(probes.map(({ contributorRatio }) => contributorRatio)),
    pct_content_repos: shareOf(sources, (each) => each.ranking?.isContent || contentClue(each)),
    anti_pattern_exclusion: shareOf(sources, (each) => !isAntiPattern(each)),
    taxonomy_discrimination: ofRanked(
      distinct(rankings.map(({ nicheTags }) => nicheTags.toSorted().join())) > 1 ? 1 : 0,
    ),
    evidence_distinctness: ofRanked(
      distinct(rankings.flatMap(({ evidenceText }) => evidenceText?.toLowerCase() ?? [])) / rankings.length,
    ),
    icp_dimension_independence: shareOf(rankings, ({ categoryFit, audienceFit }) => categoryFit !== audienceFit),
    evidence_url_share: shareOf(rankings, ({ evidenceUrl }) => evidenceUrl),
    expected_people: people.reduce((sum, count) => sum + count, 0),
  };
}

/** From the number of people on each source, probed or found since. */
export function yieldScoresOf(people: number[]) {
  return { median_source_yield: median(people), pct_zero_yield_sources: shareOf(people, (count) => count === 0) };
}

function shareOf<Item>(items: Item[], test: (item: Item) => unknown): number | null {
  return items.length === 0 ? null : items.filter(test).length / items.length;
}

function median(values: number[]): number | null {
  const sorted = values.toSorted((a, b) => a - b);
  const [low, high] = [sorted[(sorted.length - 1) >> 1], sorted[sorted.length >> 1]];
  return low === undefined || high === undefined ? null : (low + high) / 2;
}
