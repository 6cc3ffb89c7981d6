import type { Policy } from '../../../topology/policies.js';
import type { Probe, RepoFacts } from '../../events/candidate.js';

/** Fewer stars than this can go missing by chance. */
const FEW_STARS = 20;

export const percent = (share: number) => `${Number((share * 100).toPrecision(2))}%`;

/** Why a repo's figures can be trusted for nothing, good or bad. */
export function doubtAbout(facts: RepoFacts, policy: Policy): string | null {
  const { probe } = facts;
  if (!probe) return 'it could not be measured';
  if (probe.kind === 'rest') return null;
  const { maxPushShare, minStarShare, minStarCapture, minPeopleToTrust } = policy.mapEvidence;
  const { pushShare, starShare, timeShare } = probe.coverage;
  if (pushShare !== null && starShare !== null && pushShare > maxPushShare && starShare < minStarShare)
    return `the archive has lost most other events: ${percent(pushShare)} are pushes and ${percent(starShare)} are stars`;
  const gained = starsGainedBy(facts, probe);
  const expected = gained * timeShare;
  if (expected >= FEW_STARS && probe.stargazers < expected * minStarCapture)
    return `it gained ${gained} stars, but the archive holds ${probe.stargazers}`;
  return isPartial(probe, policy) && probe.people < minPeopleToTrust ? whatWasSeen(probe) : null;
}

/** It saw only some of the window, so there may be more people than it counted. */
export function isPartial({ kind, coverage }: Probe, policy: Policy): boolean {
  return kind === 'rest' || coverage.timeShare < policy.mapEvidence.minTimeShare;
}

export function whatWasSeen({ people, coverage }: Probe): string {
  const sample = coverage.isCutOff ? 'its latest 300 events' : `${percent(coverage.timeShare)} of the window`;
  return `${people} ${people === 1 ? 'person' : 'people'} in ${sample}`;
}

function starsGainedBy({ starsGained, stars, createdAt }: RepoFacts, { coverage }: Probe): number {
  const isNew = createdAt !== null && createdAt >= coverage.from && createdAt <= coverage.to;
  return starsGained ?? (isNew ? (stars ?? 0) : 0);
}

/** Whether learning how many stars it gained could put its figures in doubt. */
export function mayLackStars(facts: RepoFacts, policy: Policy): boolean {
  const atWorst = { ...facts, starsGained: facts.stars };
  return facts.starsGained === null && doubtAbout(facts, policy) === null && doubtAbout(atWorst, policy) !== null;
}
