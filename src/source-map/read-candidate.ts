import type { RepoFacts } from '../events/candidate.js';
import { fieldSorter } from '../events/intake/fields.js';
import { readRepoId } from '../events/intake/links.js';
import { missing, refusal } from '../events/intake/refusal.js';
import { readTime } from '../events/intake/times.js';
import { isPlaceholder, readFlag, readTags, readText } from '../events/intake/values.js';
import { factsOf } from './facts.js';

/** With the names that GitHub's API and its command line give the same things. */
export const CANDIDATE_COLUMNS = [
  ...[
    'repo',
    'description',
    'topics',
    'stars',
    'forks',
    'language',
    'archived',
    'pushedAt',
    'createdAt',
    'starsGained',
  ],
  ...['repository', 'fullName', 'url', 'stargazersCount', 'forksCount', 'isArchived'],
];

const sortFields = fieldSorter(CANDIDATE_COLUMNS);
const TOTAL = /^(?:(?:grand |sub)?totals?|sum)\b[^/]*$/i;
const GROUPED = /^\d{1,3}([,.\s'’])(?:\d{2,3}\1)*\d{3}$/;
const SHORT = /^(\d+(?:[.,]\d+)?)\s*([km])$/i;

/** Null for a spreadsheet's empty row, or its total. Throws `BadEvent` for any other that is not a candidate. */
export function readCandidate(row: Record<string, unknown>): RepoFacts | null {
  const { known, others } = sortFields(row);
  const name = readText('repo', known.repo ?? known.repository ?? known.fullName ?? known.url);
  const isTotal = (cell: unknown) => typeof cell === 'string' && TOTAL.test(cell.trim());
  const cells = [...Object.values(known), ...Object.values(others)];
  if (name === null ? cells.length === 0 || cells.some(isTotal) : isTotal(name)) return null;
  if (name === null || isPlaceholder(name)) missing('repo', 'write it as owner/repo');
  return factsOf(readRepoId(name, 'repo') as string, {
    description: readText('description', known.description),
    // A topic never holds a space.
    topics: readTags('topics', known.topics).flatMap((topics) => topics.split(/\s+/)),
    language: readText('language', known.language),
    stars: readCount('stars', known.stars ?? known.stargazersCount),
    forks: readCount('forks', known.forks ?? known.forksCount),
    starsGained: readCount('starsGained', known.starsGained),
    isArchived: readFlag('archived', known.archived ?? known.isArchived),
    createdAt: readTime('createdAt', known.createdAt),
    pushedAt: readTime('pushedAt', known.pushedAt),
    provenance: ['given'],
  });
}

/** A count has no fraction, so `21,265` and `21.265` can only be thousands. GitHub shows `21.3k`. */
function readCount(field: string, value: unknown): number | null {
  const text = readText(field, value)?.normalize('NFKC');
  if (text === undefined || isPlaceholder(text)) return null;
  const whole = text.replace(/(?<=\d)[.,]0{1,2}$/, '');
  const [, digits = '', unit] = SHORT.exec(whole) ?? [];
  const short = Math.round(Number(digits.replace(',', '.')) * (unit?.toLowerCase() === 'k' ? 1e3 : 1e6));
  const count = unit ? short : Number(GROUPED.test(whole) ? whole.replace(/\D/g, '') : whole);
  if (Number.isSafeInteger(count) && count >= 0) return count;
  throw refusal(field, value, 'is not a whole number; write it like 1200');
}
