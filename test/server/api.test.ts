import { expect, test } from 'vitest';
import { z } from 'zod';
import { ROUTE_LIST } from '../../src/server/api/routes.js';
import { commandLine } from '../support/cli.js';
import { posts, send, serve, until } from '../support/service.js';
import { day, hour } from '../support/sluice.js';
import { heldMapConfig } from '../support/source-map.js';

test('every call answers as the OpenAPI document says', async () => {
  const cli = commandLine();
  const { text, release, candidates } = await heldMapConfig();
  cli.file('sluice.yaml', text);
  const { call, get, feed } = await serve(cli);
  release();
  const { id: build } = (await call('/api/map/builds', { candidates })).body;
  await until(async () => expect((await get(`/api/map/builds/${build}`)).status).toBe('done'));
  const [alder, birch] = posts('Alder', 'Birch');
  await feed(alder, birch, { ...alder, source: 'forum' });
  const { id } = (await get('/api/board')).cards[0];
  const calls = [
    ['/api/events', [birch], { published: 1 }],
    [
      '/api/board?search=ALDER&minScore=0.5&sightings=1&statuses=pending,killed',
      undefined,
      { total: 1, cards: [{ sightingCount: 2, sightings: [{ source: 'forum' }] }] },
    ],
    [`/api/cards?ids=${id},none`, undefined, { cards: [{ id }] }],
    [`/api/cards/${id}`, undefined, { title: 'Alder' }],
    ['/api/decisions', { subject: id, decision: 'KILL', forever: true }, { state: 'applied', blockedUntil: 'forever' }],
    ['/api/decisions/bulk', { decisions: [{ subject: 'a/b', decision: 'UNDO' }] }, { results: [{ state: 'refused' }] }],
    ['/api/readmissions', { url: 'https://never.example/' }, { state: 'refused' }],
    [`/api/why?name=${id}`, undefined, { kill: { until: null }, card: { decisions: [{ origin: 'api' }] } }],
    ['/api/verdicts?counter=signals.dropped.session', undefined, { verdicts: [{ earlier: { source: 'blog' } }] }],
    ['/api/stats?since=2020-01-01', undefined, { signals: { queued: 2 } }],
    ['/api/timeline', undefined, { total: { signals: { queued: 2 } } }],
    ['/api/kills?search=alder', undefined, { kills: [{ title: 'Alder' }], counts: { forever: 1 } }],
    ['/api/may-scan', { source: 'crawler' }, { isAdmitted: true }],
    [
      '/api/may-scan',
      { source: 'crawler' },
      { isAdmitted: false, gate: 'rate-limit', nextAllowedAt: expect.any(String) },
    ],
    ['/api/sources/curation', { source: 'crawler', action: 'pin' }, { isPinned: true }],
    ['/api/sources?atRisk=true', undefined, { sources: [] }],
    [
      '/api/map?decision=review',
      undefined,
      { counts: { activated: 1, review: 1, rejected: 1 }, candidates: [{ repo: 'acme/tiny' }] },
    ],
    ['/api/map/reviews', { repos: ['acme/tiny'], decision: 'accept' }, { added: ['acme/tiny'] }],
    ['/api/map/estimate', { candidates }, { mostCandidates: 3 }],
    ['/api/map/builds', undefined, { builds: [{ id: build }] }],
    [`/api/map/builds/${build}`, undefined, { adds: ['acme/desk'] }],
    [`/api/map/builds/${build}/cancel`, {}, { status: 'done' }],
    [`/api/map/builds/${build}/apply`, {}, { isApplied: true, removed: [] }],
    ['/api/map/builds', { basedOn: build }, { rejections: [] }],
    ['/api/orgs', undefined, { org: 'default', orgs: ['default'] }],
  ];
  const { paths, components } = JSON.parse(
    JSON.stringify(await get('/openapi.json')).replaceAll('#/components/schemas/', '#/$defs/'),
  );
  const check = ({ content }, value) =>
    z.fromJSONSchema({ ...content['application/json'].schema, $defs: components.schemas }).parse(value);
  const called = new Set();
  for (const [url, body, expected] of calls) {
    const answer = await call(url, body);
    expect(answer, url).toMatchObject({ status: 200, body: expected });
    const path = url.split('?')[0].replace(id, '{id}').replace(build, '{id}');
    const { requestBody, responses } = paths[path][body ? 'post' : 'get'];
    if (requestBody) check(requestBody, body);
    check(responses[200], answer.body);
    called.add(path);
  }
  expect(ROUTE_LIST.map(({ path }) => path).filter((path) => !called.has(path))).toEqual([]);
});

test('names what is wrong with a call, and refuses other sites and other names', async () => {
  const { url, call, get } = await serve();
  const good = { subject: 'acme/widget', decision: 'KILL' };
  for (const [path, body, status, cause] of [
    ['/api/board?limit=many', undefined, 400, 'limit'],
    ['/api/board?serach=x', undefined, 400, 'serach'],
    ['/api/stats?since=someday', undefined, 400, 'since'],
    ['/api/board?org=%00', undefined, 400, 'org'],
    ['/api/cards/0123456789abcdef', undefined, 404, 'no card'],
    ['/api/decisions', '{"subject":', 400, 'JSON object'],
    ['/api/decisions', { ...good, decision: 'MAYBE' }, 400, 'decision'],
    ['/api/decisions/bulk', { decisions: [good, { ...good, subject: 'typo' }] }, 400, 'typo'],
    ['/package.json', undefined, 404, 'no such route'],
  ])
    expect(await call(path, body), path).toEqual({ status, body: { error: expect.stringContaining(cause) } });

  const { host, port } = new URL(url);
  for (const headers of [
    { origin: 'https://other.example' },
    { origin: 'null' },
    { origin: 'http://127.0.0.1:1' },
    { 'sec-fetch-site': 'same-site' },
    { host: `other.example:${port}`, origin: `http://other.example:${port}`, 'sec-fetch-site': 'same-origin' },
  ]) {
    expect((await send(`${url}/api/decisions`, headers, JSON.stringify(good))).status).toBe(403);
    for (const path of ['/api/board', '/api/changes', '/metrics'])
      expect((await send(url + path, headers)).status).toBe(403);
  }
  expect((await get('/api/kills')).kills).toEqual([]);
  for (const headers of [{ origin: `http://${host}` }, { host: 'localhost:9000' }, { host: `[::1]:${port}` }])
    expect((await send(`${url}/api/board`, headers)).status).toBe(200);
  expect((await fetch(url)).headers.get('content-security-policy')).toContain("default-src 'none'; script-src 'self';");
});

test("streams another process's changes, and the timeline has no gaps and adds up", async () => {
  const { url, get, cli, settled, child, ended } = await serve();
  const events = (await fetch(`${url}/api/changes`)).body.pipeThrough(new TextDecoderStream()).getReader();
  expect((await events.read()).value).toMatch(/^event: changed\ndata: \d+\n\n/);
  const times = [hour(0), hour(1), day(2), day(40)];
  await cli.run(
    'publish',
    cli.file(
      'old.jsonl',
      posts('A', 'B', 'C', 'D').map((post, index) => ({ ...post, at: times[index] })),
    ),
  );
  expect((await events.read()).value).toContain('event: changed');
  await settled();

  const { steps, total } = await get('/api/timeline');
  expect(steps.map(({ signals }) => signals.queued)).toEqual([2, 0, 1, ...Array(37).fill(0), 1]);
  expect(steps.slice(1).map(({ since }) => since)).toEqual(steps.slice(0, -1).map(({ until }) => until));
  expect(total.signals).toEqual((await get('/api/stats')).signals);
  expect((await get('/api/timeline?days=7')).total.signals.in).toBe(1);
  expect((await get(`/api/timeline?until=${day(1)}`)).steps).toMatchObject([{ since: hour(0) }, { since: hour(1) }]);

  child.kill('SIGTERM');
  while (!(await events.read()).done);
  expect((await ended).status).toBe(0);
});
