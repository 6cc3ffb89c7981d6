import type { Person } from '../../events/candidate.js';
import { readRepoId } from '../../events/intake/links.js';
import { groupBy } from '../../runtime/group-by.js';
import { DAY_MS, iso } from '../../runtime/time.js';
import { peopleShelf } from '../../views/map.js';
import { asUsage, type Session } from '../session.js';
import { cardsOpenedBy } from './rescore.js';
import { showMap } from './show.js';

export interface PeopleQuery {
  /** Default: the sources on the map, and the candidates under review. */
  repos?: string[];
  tag?: string;
  /** Only people active this lately, counting back from the latest activity seen. Default: 90. Null for everyone. */
  withinDays?: number | null;
}

export interface MapPerson {
  login: string;
  isContributor: boolean;
  signals: number;
  lastAt: string;
  repos: string[];
  nicheTags: string[];
}

/** From every build's probes and from scans. Those on the most repos come first, then contributors, then the latest. */
export async function mapPeople(
  session: Session,
  { repos, tag, withinDays = 90 }: PeopleQuery = {},
): Promise<MapPerson[]> {
  const { org, view } = session;
  const { active = [], candidates = [] } = (await showMap(session)) ?? {};
  const tags = new Map(candidates.map(({ source, nicheTags }) => [source, nicheTags]));
  const named = repos?.flatMap((repo) => asUsage(() => readRepoId(repo, 'repo'))?.toLowerCase() ?? []);
  const wanted = new Set(
    named ?? [...active, ...candidates.flatMap(({ source, decision }) => (decision === 'review' ? source : []))],
  );

  const seen = [...wanted].flatMap((repo) => {
    if (tag !== undefined && !tags.get(repo)?.includes(tag)) return [];
    const scanned = active.includes(repo) ? cardsOpenedBy(view.store, org, repo) : [];
    const sightings: Person[] = [
      ...peopleShelf.list(view.store, org, repo).flatMap(({ people }) => people),
      ...[...groupBy(scanned, ({ actor }) => actor)].flatMap(([login, cards]) =>
        login === null
          ? []
          : { login, signals: cards.length, isContributor: true, lastAt: most(cards.map(({ at }) => at)) },
      ),
    ];
    // Probes overlap in time, so their counts cannot be added.
    return byLogin(sightings).map((same) => ({
      ...joined(same),
      signals: most(same.map(({ signals }) => signals)),
      repo,
    }));
  });

  const sinceMs = withinDays === null ? 0 : most(seen.map(({ lastAt }) => lastAt)) - withinDays * DAY_MS;
  return byLogin(seen)
    .map((same) => ({ ...joined(same), repos: same.map(({ repo }) => repo).sort() }))
    .filter(({ lastAt }) => lastAt >= sinceMs)
    .sort(
      (a, b) =>
        b.repos.length - a.repos.length ||
        +b.isContributor - +a.isContributor ||
        b.lastAt - a.lastAt ||
        (a.login < b.login ? -1 : 1),
    )
    .map((person) => ({
      ...person,
      lastAt: iso(person.lastAt),
      nicheTags: [...new Set(person.repos.flatMap((repo) => tags.get(repo) ?? []))],
    }));
}

function byLogin<Each extends Person>(people: Each[]): Each[][] {
  return [...groupBy(people, ({ login }) => login.toLowerCase()).values()];
}

function joined(same: Person[]): Person {
  return {
    login: same[0]?.login ?? '',
    isContributor: same.some(({ isContributor }) => isContributor),
    signals: same.reduce((sum, { signals }) => sum + signals, 0),
    lastAt: most(same.map(({ lastAt }) => lastAt)),
  };
}

const most = (values: number[]) => values.reduce((a, b) => Math.max(a, b), 0);
