import type { Coverage, ProbeKind } from '../../events/candidate.js';
import { SECOND_MS } from '../../runtime/time.js';
import { type Activity, COUNTED, type Measured, measure } from './measure.js';

/*
 * One scan of GH Archive for all candidates: the query, in SQL that both BigQuery and DuckDB take, and its reading.
 */

/** People are listed for `map people`, and the lists are cut evenly to stay within these. The counts never are. */
const MOST_PEOPLE = 300_000;
const MOST_PEOPLE_A_REPO = 10_000;

export interface Target {
  index: number;
  repo: string;
  repoId: number | null;
}

export interface ScanRequest {
  targets: Target[];
  windowDays: number;
  bots: string[];
}

export type Found = Measured & Pick<Target, 'index' | 'repoId'>;

/**
 * `events` selects id, type, repo_id, repo_name (lower-case), actor_id, login and at_seconds. `ids` and `names` stand
 * after IN. A repo known only by name is found by it, and then followed by its id through any rename.
 * The rows without a login tell, hour by hour, what the whole archive holds.
 */
export function scanSql(events: string, ids: string, names: string): string {
  const counts = [
    'COUNT(*) AS events',
    ...Object.entries(COUNTED).map(
      ([name, types]) => `COUNT(IF(type IN ('${types.join("', '")}'), 1, NULL)) AS ${name}`,
    ),
    'MIN(at_seconds) AS firstSeconds, MAX(at_seconds) AS lastSeconds',
  ].join(',\n  ');
  return `WITH seen AS (${events}),
wanted AS (
  SELECT id, type, repo_id, actor_id, MAX(repo_name) AS repo_name, MAX(login) AS login, MIN(at_seconds) AS at_seconds
  FROM seen
  WHERE seen.login IS NOT NULL
    AND (repo_id IN ${ids} OR repo_id IN (SELECT repo_id FROM seen WHERE repo_name IN ${names}))
  GROUP BY id, type, repo_id, actor_id
)
SELECT repo_id AS repoId, repo_name AS repo, actor_id AS actorId, login,
  ${counts}
FROM wanted
GROUP BY repo_id, repo_name, actor_id, login
UNION ALL
SELECT NULL, NULL, NULL, NULL,
  ${counts}
FROM seen
GROUP BY FLOOR(at_seconds / 3600)`;
}

export interface ScanRow extends Omit<Activity, 'login' | 'lastAt'> {
  repoId: number | null;
  repo: string | null;
  login: string | null;
  firstSeconds: number;
  lastSeconds: number;
}

export function keysOf(targets: Target[]): { ids: number[]; names: string[] } {
  return {
    ids: targets.flatMap(({ repoId }) => repoId ?? []),
    names: targets.flatMap(({ repo, repoId }) => (repoId === null ? repo : [])),
  };
}

/** Null if the window holds no event at all. */
export async function readScan(
  pages: AsyncIterable<ScanRow[]>,
  { targets, windowDays, bots }: ScanRequest,
  kind: ProbeKind,
): Promise<Found[] | null> {
  const hours: ScanRow[] = [];
  const activities = new Map<number | null, Activity[]>();
  /** A name may have passed from one repo to another. It means the one that bore it last. */
  const bearers = new Map<string | null, ScanRow>();
  for await (const rows of pages) {
    for (const row of rows) {
      const { repo, repoId, login, firstSeconds, lastSeconds, ...counts } = row;
      if (login === null) {
        hours.push(row);
        continue;
      }
      if (!activities.has(repoId)) activities.set(repoId, []);
      activities.get(repoId)?.push({ ...counts, login, lastAt: lastSeconds * SECOND_MS });
      if (lastSeconds > (bearers.get(repo)?.lastSeconds ?? -1)) bearers.set(repo, row);
    }
  }
  if (hours.length === 0) return null;
  const coverage = coverageOf(hours, windowDays);
  return withFewerPeople(
    targets.map(({ index, repo, repoId: given }) => {
      const repoId = given ?? bearers.get(repo)?.repoId ?? null;
      return { index, repoId, ...measure(activities.get(repoId) ?? [], bots, kind, coverage) };
    }),
  );
}

function coverageOf(hours: ScanRow[], windowDays: number): Coverage {
  const total = (count: 'events' | 'pushes' | 'stars') => hours.reduce((sum, hour) => sum + hour[count], 0);
  return {
    from: Math.min(...hours.map(({ firstSeconds }) => firstSeconds)) * SECOND_MS,
    to: Math.max(...hours.map(({ lastSeconds }) => lastSeconds)) * SECOND_MS,
    timeShare: Math.min(1, hours.length / (windowDays * 24)),
    pushShare: total('pushes') / total('events'),
    starShare: total('stars') / total('events'),
    isCutOff: false,
  };
}

function withFewerPeople(found: Found[]): Found[] {
  let most = MOST_PEOPLE_A_REPO;
  while (found.reduce((sum, { people }) => sum + Math.min(people.length, most), 0) > MOST_PEOPLE)
    most = Math.floor(most * 0.9);
  return found.map((each) => ({ ...each, people: each.people.slice(0, most) }));
}
