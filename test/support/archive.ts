import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { scratch } from './sluice.js';

// Made-up GH Archive events, and a count of them that shares no code with the probes.

export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;
export const NOW = Date.parse('2026-03-01T00:00:00Z');

const ids = new Map<string, number>();
/** The same name always gets the same number. */
export function idOf(name: string) {
  if (!ids.has(name)) ids.set(name, ids.size + 1);
  return ids.get(name) as number;
}

let serial = 0;
export function event(repo: string, login: string, type: string, at = NOW - HOUR, repoId = idOf(repo.toLowerCase())) {
  const created_at = new Date(at).toISOString().replace('.000', '');
  return {
    id: String(++serial),
    type: `${type}Event`,
    actor: { id: idOf(login), login },
    repo: { id: repoId, name: repo },
    payload: {},
    created_at,
  };
}
export type ArchiveEvent = ReturnType<typeof event>;

export const times = <Item>(count: number, make: (index: number) => Item) =>
  Array.from({ length: count }, (_, index) => make(index));

/** So many people, of whom the contributors open issues and the rest star. */
export function crowd(repo: string, people: number, contributors: number, at?: number) {
  return times(people, (index) =>
    event(repo, `${repo.split('/')[1]}-fan${index}`, index < contributors ? 'Issues' : 'Watch', at),
  );
}

/** An event elsewhere in each hour of 90 days, of which so many in a hundred are stars and the rest pushes. */
export function background(starsInAHundred = 10) {
  return times(90 * 24, (hour) =>
    event('else/where', 'somebody', hour % 100 < starsInAHundred ? 'Watch' : 'Push', NOW - (hour + 1) * HOUR + 1000),
  );
}

export const linesOf = (events: object[]) => events.map((each) => `${JSON.stringify(each)}\n`).join('');

export function archiveOf(...files: (object[] | string | Buffer)[]) {
  const folder = scratch();
  files.forEach((file, index) => {
    const bytes = Buffer.isBuffer(file) ? file : gzipSync(Array.isArray(file) ? linesOf(file) : file);
    writeFileSync(join(folder, `2026-02-28-${index}.json.gz`), bytes);
  });
  return folder;
}

export function eventsIn(folder: string, prefix: string): ArchiveEvent[] {
  return readdirSync(folder)
    .filter((name) => name.startsWith(prefix))
    .flatMap((name) =>
      gunzipSync(readFileSync(join(folder, name)))
        .toString()
        .trim()
        .split('\n'),
    )
    .map((line) => JSON.parse(line));
}

/** By repo id. */
export function naiveCount(events: ArchiveEvent[]) {
  const repos = new Map();
  for (const { id, type, actor, repo } of events) {
    const login = actor.login.toLowerCase();
    if (!repos.has(repo.id))
      repos.set(repo.id, { people: new Set(), contributors: new Set(), stargazers: new Set(), signals: new Set() });
    if (login.endsWith('[bot]') || login.split('-').slice(1).includes('bot') || login === 'copilot') continue;
    const sets = repos.get(repo.id);
    sets.people.add(actor.id);
    sets.signals.add(id);
    if (type === 'WatchEvent') sets.stargazers.add(actor.id);
    else if (type !== 'ForkEvent') sets.contributors.add(actor.id);
  }
  return new Map(
    [...repos].map(([id, { people, contributors, stargazers, signals }]) => [
      id,
      {
        people: people.size,
        contributors: contributors.size,
        stargazers: stargazers.size,
        contributorRatio: contributors.size / (people.size || 1),
        signalsPerPerson: signals.size / (people.size || 1),
      },
    ]),
  );
}
