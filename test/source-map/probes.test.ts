import { existsSync, readFileSync, renameSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { scanArchive } from '../../src/services/archive/index.js';
import { scanBigQuery } from '../../src/services/bigquery/index.js';
import { createGitHub } from '../../src/services/github/client.js';
import { lookUpRepo, searchRepos } from '../../src/services/github/repos.js';
import { probeByRest } from '../../src/services/github/rest-probe.js';
import {
  archiveOf,
  background,
  crowd,
  DAY,
  event,
  eventsIn,
  HOUR,
  idOf,
  linesOf,
  NOW,
  naiveCount,
  times,
} from '../support/archive.js';
import { bigQueryError, canRunSql, fakeBigQuery } from '../support/fake-bigquery.js';
import { fakeGitHub } from '../support/fake-github.js';
import { scratch } from '../support/sluice.js';

const SHARED = resolve(import.meta.dirname, '../../../shared/data');
const never = new AbortController().signal;
const window = { windowDays: 90, bots: ['copilot'] };
const targetsOf = (repos) =>
  repos.map((repo, index) =>
    typeof repo === 'string' ? { index, repo, repoId: null } : { index, repo: 'by/id', repoId: repo },
  );

const local = (folder, repos) => scanArchive(folder, { ...window, targets: targetsOf(repos) }, never);
function onBigQuery(fake, repos, endsAt = NOW) {
  const request = {
    ...window,
    targets: targetsOf(repos),
    org: 'o',
    build: 'b',
    endsAt,
    estimatedBytes: 1,
    maxBytes: 1e12,
    billedAt: 0,
  };
  return scanBigQuery({ ...fake.config, location: 'US', dailyGb: 100 }, request, 'call/1', never);
}
const figures = ({ probe: { people, contributors, stargazers, contributorRatio, signalsPerPerson } }) => ({
  people,
  contributors,
  stargazers,
  contributorRatio,
  signalsPerPerson,
});

const TYPES = ['Watch', 'Fork', 'Push', 'Issues', 'PullRequest', 'Watch', 'Create'];
const LOGINS = [
  ...times(40, (index) => `user${index}`),
  'talbot',
  'abbot',
  'renovate[bot]',
  'ci-bot',
  'x-bot-2',
  'Copilot',
  'my-bottle',
];
const madeUp = times(3000, (n) =>
  event(
    `made/up${(n * n) % 53}`,
    LOGINS[(n * 5) % LOGINS.length],
    TYPES[(n >> 2) % TYPES.length],
    NOW - 1000 - n * 600_000,
  ),
);

describe.each([
  { name: 'a folder of files', canRun: true, scan: (events, repos) => local(archiveOf(events), repos) },
  {
    name: 'the BigQuery SQL',
    canRun: canRunSql,
    scan: async (events, repos, endsAt) => onBigQuery(await fakeBigQuery(events), repos, endsAt),
  },
])('$name', ({ canRun, scan }) => {
  async function expectNaiveCounts(events, endsAt?) {
    const expected = naiveCount(events);
    const { found } = await scan(events, [...expected.keys()], endsAt);
    expect(found.map(figures)).toEqual([...expected.values()]);
    return found;
  }

  it.runIf(canRun)('gives the figures of a naive count for made-up events', async () => {
    expect((await expectNaiveCounts(madeUp)).length).toBeGreaterThan(20);
  });

  it.runIf(canRun && existsSync(SHARED))(
    'gives the figures of a naive count for every repo in five real hours',
    async () => {
      const found = await expectNaiveCounts(eventsIn(join(SHARED, 'gharchive'), '2015'), Date.parse('2015-01-02'));
      expect(found.length).toBeGreaterThan(10_000);
      expect(found[0].probe.coverage.timeShare).toBe(5 / (90 * 24));
    },
  );

  it.runIf(canRun)('follows a rename from either name, in any case, and counts a repeated event once', async () => {
    const before = event('Old/Name', 'ann', 'Issues', NOW - 9 * DAY, 7001);
    const renamedUser = {
      ...event('NEW/name', 'ann', 'Watch', NOW - DAY, 7001),
      actor: { id: idOf('ann'), login: 'anne' },
    };
    const formerBearer = event('new/name', 'zed', 'Watch', NOW - 20 * DAY, 7002);
    const events = [before, before, renamedUser, event('new/name', 'bob', 'Watch', NOW - DAY, 7001), formerBearer];
    const { found } = await scan(events, ['old/name', 'new/name', 7001, 'never/seen']);
    const whole = { people: 2, contributors: 1, stargazers: 2, contributorRatio: 0.5, signalsPerPerson: 1.5 };
    expect(found.slice(0, 3).map(figures)).toEqual([whole, whole, whole]);
    expect(found.map(({ repoId }) => repoId)).toEqual([7001, 7001, 7001, null]);
    expect(found[0].people.map(({ login }) => login)).toEqual(['anne', 'bob']);
    expect(found[3].probe.people).toBe(0);
  });

  it.runIf(canRun)('counts 90 days, and reports what they held', async () => {
    const events = [
      ...background(),
      event('a/b', 'inside', 'Watch', NOW - 90 * DAY + HOUR),
      event('a/b', 'outside', 'Watch', NOW - 91 * DAY),
    ];
    const [{ probe, people }] = (await scan(events, ['a/b'])).found;
    expect(people.map(({ login }) => login)).toEqual(['inside']);
    expect(probe.coverage).toMatchObject({
      timeShare: 1,
      starShare: 221 / 2161,
      pushShare: 1940 / 2161,
      to: NOW - HOUR + 1000,
    });
  });
});

describe('a folder of files', () => {
  const events = crowd('a/b', 300, 30);
  const lines = events.map((each) => JSON.stringify(each));
  const [head, tail] = [lines.slice(0, 150).join('\n'), lines.slice(150).join('\n')];
  const packed = gzipSync(linesOf(events));

  const DAMAGE = {
    'runs of NULs for line ends': [`${head}\0\0\0\0${tail}\n\0\0`],
    'records run together': [`${head}${tail}\n`],
    'a record cut off, with the next on its line': [`${head}\n${lines[0].slice(0, 70)}${tail}\n`],
    'lines that are not events': [`${head}\nnot json\n[1]\nnull\n{"type":7}\n\n${tail}`],
    'a time far in the future': [[...events, event('c/d', 'x', 'Push', Date.parse('2999-01-01'))]],
    'a time that is none': [[...events, { ...event('a/b', 'x', 'Push'), created_at: 'soon' }]],
    'bytes that are not UTF-8': [
      gzipSync(Buffer.concat([Buffer.from(`${head}\n`), Buffer.from([0xff, 0xfe, 10]), Buffer.from(tail)])),
    ],
    'a file with no end, an empty one and an error page': [
      packed.subarray(0, -8),
      Buffer.alloc(0),
      Buffer.from('<html>404</html>'),
    ],
    'a cut-off file beside its whole copy': [packed.subarray(0, packed.length >> 1), events],
    'a file that is not gzipped after all': [Buffer.from(linesOf(events))],
    'a line of 40 MB': [
      Buffer.from(linesOf([{ ...events[0], payload: { body: 'x'.repeat(40e6) } }, ...events.slice(1)])),
    ],
  };

  it.each(Object.keys(DAMAGE))('changes no count for %s', async (damage) => {
    const { found } = await local(archiveOf(...DAMAGE[damage]), ['a/b']);
    expect(figures(found[0])).toEqual(naiveCount(events).get(idOf('a/b')));
  });

  it('says which file was damaged', async () => {
    expect((await local(archiveOf(events, `${head}${tail}`), ['a/b'])).note).toContain(
      '1 of 2 files, such as 2026-02-28-1.json.gz',
    );
  });

  it('takes quotes and wildcards in a path as they stand', async () => {
    const folder = join(scratch(), "it's [a] *");
    renameSync(archiveOf(events), folder);
    expect(await local(folder, ['a/b'])).toMatchObject({ note: null, found: [{ probe: { people: 300 } }] });
  });

  it('refuses a folder with no events', async () => {
    await expect(local(scratch(), ['a/b'])).rejects.toThrow('holds no GH Archive files');
    await expect(local(archiveOf('nothing'), ['a/b'])).rejects.toThrow('hold no GH Archive events');
  });

  it.runIf(existsSync(SHARED))("reads today's slimmer events, and ends the window at the newest", async () => {
    const folder = join(SHARED, 'gharchive');
    const expected = naiveCount(eventsIn(folder, '2026'));
    const { found } = await local(folder, [...expected.keys()]);
    expect(found.map(figures)).toEqual([...expected.values()]);
    expect(found[0].probe.coverage.timeShare).toBe(1 / (90 * 24));
  });
});

describe.runIf(canRunSql)('a BigQuery job', () => {
  it('is joined, not run again, when the call is repeated', async () => {
    const fake = await fakeBigQuery(crowd('a/b', 5, 1));
    fake.beforeResults = () => bigQueryError(400, 'backendError');
    await expect(onBigQuery(fake, ['a/b'])).rejects.toThrow('backendError');
    fake.beforeResults = () => undefined;
    expect((await onBigQuery(fake, ['a/b'])).found[0].probe.people).toBe(5);
    expect([...fake.jobs.keys()]).toEqual(['sluice-call_1-0']);
  });

  it('is followed by another only if it has itself failed', async () => {
    const fake = await fakeBigQuery(crowd('a/b', 5, 1));
    await onBigQuery(fake, ['a/b']);
    fake.jobs.get('sluice-call_1-0').body.status.errorResult = { reason: 'internalError' };
    await onBigQuery(fake, ['a/b']);
    expect([...fake.jobs.keys()]).toEqual(['sluice-call_1-0', 'sluice-call_1-1']);
  });
});

describe('GitHub REST', () => {
  async function byRest(events, nowMs = NOW) {
    const { url } = await fakeGitHub({ '/repos/a/b/events': events });
    return probeByRest(createGitHub({ baseUrl: url }, {}), 'a/b', window, nowMs);
  }

  it('gives the figures of a naive count, as lower bounds over 30 days', async () => {
    const events = madeUp.filter(({ repo }) => repo.name === 'made/up1');
    const measured = await byRest([...events, events[0]]);
    expect(figures(measured)).toEqual(naiveCount(events).get(idOf('made/up1')));
    expect(measured.probe).toMatchObject({ isLowerBound: true, coverage: { from: NOW - 30 * DAY, isCutOff: false } });
  });

  it('says when it met the limit of 300 events, and how far back they went', async () => {
    const { probe } = await byRest(crowd('a/b', 400, 9));
    expect(probe).toMatchObject({ people: 300, coverage: { from: NOW - HOUR, isCutOff: true } });
  });

  it.runIf(existsSync(SHARED))('reads recorded responses', async () => {
    const recorded = (name) => JSON.parse(readFileSync(join(SHARED, 'github-rest', `${name}.json`), 'utf8'));
    const events = [1, 2, 3]
      .flatMap((page) => recorded(`events-${page}`))
      .map((each) => ({ ...each, repo: { id: 1 } }));
    expect(figures(await byRest(events, Date.parse(events[0].created_at)))).toEqual(naiveCount(events).get(1));

    const { items } = recorded('search-repositories-1');
    const { url } = await fakeGitHub({ '/search/repositories': items });
    const found = await searchRepos(createGitHub({ baseUrl: url }, {}), 'any', 100, 'search:any');
    expect(found.map(({ repo, stars }) => [repo, stars])).toEqual(
      items.map((item) => [item.full_name.toLowerCase(), item.stargazers_count]),
    );

    for (const repo of [1, 2, 3, 4].map((number) => recorded(`repo-${number}`))) {
      const served = await fakeGitHub({ [`/repos/${repo.full_name}`]: repo });
      expect(await lookUpRepo(createGitHub({ baseUrl: served.url }, {}), repo.full_name)).toMatchObject({
        repo: repo.full_name.toLowerCase(),
        repoId: repo.id,
        stars: repo.stargazers_count,
        isArchived: repo.archived ?? false,
        pushedAt: Date.parse(repo.pushed_at),
      });
    }
  });
});
