import type { Policy } from '../../../topology/policies.js';
import type { Candidate, MapVerdict } from '../../events/candidate.js';
import { DAY_MS, utcDate } from '../../runtime/time.js';
import { contentClue } from './content.js';

/** The verdict on a candidate that is not worth measuring. What is not known of it never counts against it. */
export function prefilter(candidate: Candidate, { mapPrefilter }: Policy): MapVerdict | null {
  const { isExcluded, isArchived, pushedAt, at } = candidate;
  if (isExcluded) return stopped(candidate, 'excluded', 'on the exclusion list');
  const clue = mapPrefilter.content ? contentClue(candidate) : null;
  if (clue) return stopped(candidate, 'content', `content: ${clue}`);
  if (isArchived) return stopped(candidate, 'archived', 'archived');
  const isIdle = pushedAt !== null && mapPrefilter.idleDays > 0 && at - pushedAt > mapPrefilter.idleDays * DAY_MS;
  return isIdle ? stopped(candidate, 'idle', `idle: no push since ${utcDate(pushedAt)}`) : null;
}

export function stopped(candidate: Candidate, rule: string, reason: string): MapVerdict {
  return { ...candidate, decision: 'rejected', step: 'prefilter', rules: [rule], reason, place: null };
}
