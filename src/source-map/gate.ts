import type { Policy } from '../../topology/policies.js';
import type { Candidate, MapVerdict, Probe, Ranking } from '../events/candidate.js';
import type { Category } from '../events/mapped-source.js';
import { doubtAbout, isPartial, percent, whatWasSeen } from './probe/evidence.js';

/*
 * The map gate: a pure function of what the `ranked` topic holds, and of the policy.
 */

interface Objection {
  rule: string;
  reason: string;
}

const REJECTING = new Set(['duplicate', 'no-people', 'contributor-ratio', 'anti-pattern', 'content', 'poor-fit']);
const rejects = ({ rule }: Objection) => REJECTING.has(rule);

/** The verdicts on one build's candidates, best first. */
export function gateAll(candidates: Candidate[], policy: Policy): MapVerdict[] {
  const { maxSources } = policy.mapGate;
  const names = new Map<number | null, string>();
  let activated = 0;
  return inOrder(candidates).map((candidate, index) => {
    const objections = objectionsTo(candidate, policy);
    const twin = candidate.repoId === null ? undefined : names.get(candidate.repoId);
    if (twin) objections.unshift({ rule: 'duplicate', reason: `the same repo as ${twin}` });
    else names.set(candidate.repoId, candidate.repo);
    if (objections.length === 0 && ++activated > maxSources)
      objections.push({ rule: 'map-full', reason: `the map already has ${maxSources} better sources` });

    const deciding = objections.some(rejects) ? objections.filter(rejects) : objections;
    return {
      ...candidate,
      decision: objections.length === 0 ? 'activated' : objections.some(rejects) ? 'rejected' : 'review',
      step: 'gate',
      rules: deciding.map(({ rule }) => rule),
      reason: deciding.map(({ reason }) => reason).join('; ') || 'passed every rule',
      place: index + 1,
    };
  });
}

/** A rejection that no ranking could change, so the LLM need not be asked. */
export function isDeserted(candidate: Candidate, policy: Policy): boolean {
  return objectionsTo(candidate, policy).some(({ rule }) => rule === 'no-people');
}

export function categoryOf({ isOwn, ranking }: Candidate): Category | null {
  return isOwn ? 'first_party' : (ranking?.category ?? null);
}

/** By fit, measured people and the org's own hits. Stars play no part. */
export function inOrder(candidates: Candidate[]): Candidate[] {
  const worth = ({ ranking, probe, ownHits }: Candidate) =>
    (ranking ? fitOf(ranking) : UNKNOWN_FIT) * (Math.log1p(probe?.people ?? 0) + Math.log1p(ownHits));
  return candidates.toSorted((a, b) => worth(b) - worth(a) || (a.repo < b.repo ? -1 : 1));
}

const UNKNOWN_FIT = 0.5;

/** A source is watched for its people, so who they are counts double. */
function fitOf({ categoryFit, audienceFit }: Ranking): number {
  return Math.round(((categoryFit + 2 * audienceFit) / 3) * 1000) / 1000;
}

function objectionsTo(candidate: Candidate, policy: Policy): Objection[] {
  const doubt = doubtAbout(candidate, policy);
  const { probe, ranking } = candidate;
  const figures = probe && doubt === null ? toFigures(probe, categoryOf(candidate), policy) : [insufficient(doubt)];
  const isFirehose = probe && probe.signalsPerPerson > policy.mapGate.maxSignalsPerPerson;
  const firehose = isFirehose && {
    rule: 'firehose',
    reason: `flagged as a firehose: ${Math.round(probe.signalsPerPerson)} signals a person`,
  };
  return [firehose, ...figures, ...toRanking(ranking, policy)].filter((each): each is Objection => Boolean(each));
}

type Maybe = Objection | false;

function toFigures(probe: Probe, category: Category | null, policy: Policy): Maybe[] {
  const { minContributorRatio, competitorMinPeople, minPeople } = policy.mapGate;
  const { people, contributorRatio, maintainers, coverage } = probe;
  const isWhole = !isPartial(probe, policy);
  if (!isWhole && (people === 0 || people < minPeople)) return [insufficient(whatWasSeen(probe))];
  if (people === 0) return [{ rule: 'no-people', reason: 'no people in the window' }];

  const isExcused = category === 'first_party' || (category === 'competitor' && people >= competitorMinPeople);
  if (contributorRatio < minContributorRatio && !isExcused) {
    const reason = `contributor ratio ${percent(contributorRatio)} is under ${percent(minContributorRatio)}`;
    // A cut-off sample may be one day's rush of stars, and a competitor may have the people that were not seen.
    const isSample = people >= policy.mapEvidence.minPeopleToReject && !coverage.isCutOff && category !== 'competitor';
    return [
      isWhole || isSample
        ? { rule: 'contributor-ratio', reason }
        : insufficient(`${reason}, but of only ${whatWasSeen(probe)}`),
    ];
  }
  return [
    people < minPeople && { rule: 'few-people', reason: `under ${minPeople} people` },
    maintainers === people && { rule: 'maintainers-only', reason: 'only its maintainers are active' },
  ];
}

function toRanking(ranking: Ranking | null, policy: Policy): Maybe[] {
  if (!ranking) return [{ rule: 'untagged', reason: 'untagged: no LLM has ranked it' }];
  return [
    ranking.isAntiPattern && { rule: 'anti-pattern', reason: 'anti-pattern: it falls under an exclusion' },
    ranking.isContent && { rule: 'content', reason: 'content, says the ranker' },
    fitOf(ranking) < policy.mapGate.minFit && {
      rule: 'poor-fit',
      reason: `poor fit: category ${ranking.categoryFit}, audience ${ranking.audienceFit}`,
    },
    ranking.nicheTags.length === 0 && { rule: 'untagged', reason: 'untagged: no valid niche tag' },
  ];
}

function insufficient(why: string | null): Objection {
  return { rule: 'insufficient-evidence', reason: `insufficient evidence: ${why}` };
}
