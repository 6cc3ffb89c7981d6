import type { MapVerdict } from '../events/candidate.js';
import type { MappedSource } from '../events/mapped-source.js';
import { categoryOf } from './gate.js';

/** What a build asks of the map. */
export interface Choice {
  activate: MappedSource[];
  /** Repos that it knew too little of to ask for their removal. */
  spare: string[];
}

export function choiceOf(verdicts: MapVerdict[]): Choice {
  const isUnjudged = ({ decision, rules, ranking }: MapVerdict) =>
    decision === 'review' && (ranking === null || rules.includes('insufficient-evidence'));
  return {
    activate: verdicts.filter(({ decision }) => decision === 'activated').map(sourceOf),
    spare: verdicts.filter(isUnjudged).map(({ repo }) => repo),
  };
}

export function sourceOf(verdict: MapVerdict): MappedSource {
  const { org, repo, at, build, decision, reason, provenance, ranking, probe } = verdict;
  return {
    org,
    source: repo,
    at,
    isActive: decision === 'activated',
    reason,
    build,
    category: categoryOf(verdict),
    nicheTags: ranking?.nicheTags ?? [],
    provenance,
    rollup: ranking?.rollup ?? null,
    people: probe?.people ?? null,
    evidenceText: ranking?.evidenceText ?? null,
    evidenceUrl: ranking?.evidenceUrl ?? null,
  };
}

/** The gate's rules stay on the verdict, so that what was overruled can be seen. */
export function overruled(verdict: MapVerdict, isAccepted: boolean): MapVerdict {
  const decision = isAccepted ? 'activated' : 'rejected';
  return { ...verdict, decision, step: 'review', reason: `${isAccepted ? 'accepted' : 'rejected'} by a user` };
}
