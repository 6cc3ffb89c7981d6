import type { Coverage, Person, Probe, ProbeKind } from '../../events/candidate.js';
import { isBot } from '../../identity/bots.js';

/*
 * The one definition of the figures. Every probe only counts one account's distinct events by kind, and hands them here.
 */

/** The event types behind each count of an `Activity`. */
export const COUNTED = {
  stars: ['WatchEvent'],
  forks: ['ForkEvent'],
  pushes: ['PushEvent'],
  otherWrites: ['CreateEvent', 'DeleteEvent', 'ReleaseEvent', 'MemberEvent', 'PublicEvent'],
};

/** What one account did on one repo. An account may come in several of these, such as under two logins. */
export interface Activity extends Record<keyof typeof COUNTED, number> {
  actorId: number | null;
  login: string;
  events: number;
  lastAt: number;
}

export interface Measured {
  probe: Probe;
  /** Contributors first, then the latest. */
  people: Person[];
}

export function measure(activities: Activity[], bots: string[], kind: ProbeKind, coverage: Coverage): Measured {
  const humans = byAccount(activities).filter(({ login }) => !isBot(login, bots));
  const contributes = ({ events, stars, forks }: Activity) => events > stars + forks;
  const contributors = humans.filter(contributes).length;
  const signals = humans.reduce((sum, { events }) => sum + events, 0);
  const perPerson = (count: number) => (humans.length === 0 ? 0 : count / humans.length);
  return {
    probe: {
      kind,
      people: humans.length,
      contributors,
      stargazers: humans.filter(({ stars }) => stars > 0).length,
      maintainers: humans.filter(({ pushes, otherWrites }) => pushes + otherWrites > 0).length,
      signals,
      contributorRatio: perPerson(contributors),
      signalsPerPerson: perPerson(signals),
      isLowerBound: kind === 'rest',
      coverage,
    },
    people: humans
      .map((each) => ({
        login: each.login,
        signals: each.events,
        isContributor: contributes(each),
        lastAt: each.lastAt,
      }))
      .sort((a, b) => +b.isContributor - +a.isContributor || b.lastAt - a.lastAt || (a.login < b.login ? -1 : 1)),
  };
}

/** One activity for each account, under its latest login. */
function byAccount(activities: Activity[]): Activity[] {
  const accounts = new Map<number | string, Activity>();
  for (const next of activities) {
    const key = next.actorId ?? next.login.toLowerCase();
    const known = accounts.get(key);
    const merged = { ...(known && known.lastAt > next.lastAt ? known : next) };
    if (known) for (const count of COUNTS) merged[count] = known[count] + next[count];
    accounts.set(key, merged);
  }
  return [...accounts.values()];
}

const COUNTS = ['events', ...(Object.keys(COUNTED) as (keyof typeof COUNTED)[])] as const;
