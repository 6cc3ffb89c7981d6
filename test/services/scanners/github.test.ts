import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { describeQuota } from '../../../src/services/github/quota.js';
import { performScan } from '../../../src/services/scanners/index.js';
import { fakeGitHub, Raw, rateLimited } from '../../support/fake-github.js';
import { never } from '../../support/log.js';
import { daysAgo, hasRecordings, NOW, RECORDED, scanner } from './scanning.js';

const ISSUES = '/repos/acme/widget/issues';
const RELEASES = '/repos/acme/widget/releases';
const REPO = { kind: 'github-repo', name: 'acme/widget' };

const issue = (number: number, more = {}) => ({
  number,
  html_url: `https://github.com/acme/widget/issues/${number}`,
  title: `Issue ${number}`,
  user: { login: 'talbot' },
  created_at: daysAgo(1),
  ...more,
});
const release = (tag: string, more = {}) => ({
  html_url: `https://github.com/acme/widget/releases/tag/${tag}`,
  tag_name: tag,
  author: { login: 'github-actions[bot]' },
  published_at: daysAgo(2),
  ...more,
});

async function githubScanner(source, routes, env = {}) {
  const github = await fakeGitHub({ [ISSUES]: [], [RELEASES]: [], ...routes });
  return { github, scan: scanner(source, { GITHUB_API_URL: github.url, ...env }) };
}

describe('a repo', () => {
  it("gives a week of people's issues and published releases", async () => {
    const { scan } = await githubScanner(REPO, {
      [ISSUES]: [
        issue(5),
        issue(4, { pull_request: {} }),
        issue(3, { user: { login: 'renovate[bot]' } }),
        issue(2, { user: { login: 'Copilot' } }),
        issue(1, { created_at: daysAgo(8) }),
      ],
      [RELEASES]: [
        release('v3', { draft: true }),
        release('v2', { name: 'Spring' }),
        release('v1', { published_at: daysAgo(9) }),
      ],
    });
    expect((await scan()).signals).toMatchObject([
      { title: 'acme/widget v2: Spring', actor: null, repoId: 'acme/widget' },
      { title: 'Issue 5', actor: 'talbot', repoId: 'acme/widget' },
    ]);
  });

  it('pages as far as it must, then asks only whether anything changed', async () => {
    const issues = Array.from({ length: 400 }, (_, index) =>
      issue(400 - index, index < 150 ? {} : { created_at: daysAgo(9) }),
    );
    const { scan, github } = await githubScanner({ ...REPO, include: ['issues'] }, { [ISSUES]: issues });
    expect((await scan()).signals).toHaveLength(150);
    expect((await scan()).signals).toEqual([]);
    issues.unshift(issue(401));
    expect((await scan()).titles).toEqual(['Issue 401']);
    expect(github.received.map(({ headers }) => 'if-none-match' in headers)).toEqual([false, false, true, true]);
  });

  it('needs no config when the source map has activated it', async () => {
    const { url } = await fakeGitHub({ [ISSUES]: [issue(1)], [RELEASES]: [] });
    const call = { org: 'default', source: REPO.name, scanner: REPO.kind, cycle: 'one', at: NOW, cursor: null };
    const { found } = await performScan(call, [], { github: { baseUrl: url }, env: {}, folder: '.' }, never);
    expect(found).toMatchObject([{ event: { title: 'Issue 1', source: REPO.name } }]);
  });

  it('loses nothing when a scan fails half way', async () => {
    const { scan, github } = await githubScanner(REPO, { [ISSUES]: [issue(1)], [RELEASES]: new Raw({ status: 502 }) });
    expect(await scan()).toMatchObject({ isFailed: true, found: [] });
    github.routes[RELEASES] = [];
    expect((await scan()).titles).toEqual(['Issue 1']);
  });

  it.each([
    ['its hourly limit', rateLimited(NOW + 600_000), { notBefore: NOW + 600_000 }],
    ['a secondary limit', new Raw({ status: 429, headers: { 'retry-after': '30' } }), { notBefore: NOW + 30_000 }],
    ['a missing repo', undefined, { reason: 'GitHub has no such repo, or it is private', notBefore: null }],
    ['a bad token', new Raw({ status: 401 }), { reason: 'GitHub refused the token in GITHUB_TOKEN' }],
    [
      'a reply that quotes the token',
      new Raw({ status: 403, body: { message: 'no made-up' } }),
      { reason: 'GitHub answered 403: no [secret]' },
    ],
  ])('fails after one request on %s', async (_, reply, outcome) => {
    const { scan, github } = await githubScanner(REPO, { [ISSUES]: reply }, { GITHUB_TOKEN: 'made-up' });
    expect(await scan()).toMatchObject({ isFailed: true, ...outcome });
    expect(github.received.map(({ headers }) => headers.authorization)).toEqual(['token made-up']);
  });
});

it('searches for the most starred of the new repos', async () => {
  const repo = {
    full_name: 'acme/rocket',
    html_url: 'https://github.com/acme/rocket',
    description: 'Fast',
    stargazers_count: 80,
  };
  const { scan, github } = await githubScanner(
    { kind: 'github-search', query: 'language:rust' },
    { '/search/repositories': [repo] },
  );
  expect((await scan()).signals).toMatchObject([{ title: 'acme/rocket: Fast', metadata: '{"stars":80}' }]);
  expect(decodeURIComponent(github.received[0].path)).toMatch(
    /q=language:rust.created:>=2026-03-17.stars:>=10&sort=stars/,
  );
});

describe.skipIf(!hasRecordings)('a recorded reply', () => {
  const recorded = (name: string) => JSON.parse(readFileSync(join(RECORDED, 'github-rest', `${name}.json`), 'utf8'));
  it('about the rate limit tells what is left', async () => {
    const body = recorded('rate-limit-1');
    const { url } = await fakeGitHub({ '/rate_limit': body });
    const told = await describeQuota({ github: { baseUrl: url }, env: {}, at: NOW, stop: never });
    expect(told).toContain(`${body.rate.remaining} of ${body.rate.limit} requests`);
  });

  const isPerson = ({ user, pull_request }) => !pull_request && user.type !== 'Bot';
  it.each([
    ...['issues-1', 'issues-2', 'issues-3', 'search-issues-1', 'search-issues-2'].map((name) => [
      name,
      ISSUES,
      isPerson,
    ]),
    ...['releases-1', 'releases-2', 'release-latest-1'].map((name) => [name, RELEASES, ({ draft }) => !draft]),
    ...[1, 2, 3].map((number) => [`search-repositories-${number}`, '/search/repositories', () => true]),
  ])('%s gives a signal for each entry that counts', async (name, path, counts) => {
    const entries = [recorded(name).items ?? recorded(name)].flat();
    const source = path.startsWith('/search') ? { kind: 'github-search', limit: 100 } : REPO;
    const { scan } = await githubScanner({ ...source, lookbackDays: 20_000 }, { [path]: entries });
    const { signals, isFailed } = await scan();
    expect(isFailed).toBe(false);
    expect(signals.map(({ url }) => url).sort()).toEqual(
      entries
        .filter(counts)
        .map(({ html_url }) => html_url)
        .sort(),
    );
  });
});
