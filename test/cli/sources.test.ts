import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { commandLine } from '../support/cli.js';
import { fakeGitHub } from '../support/fake-github.js';
import { startFakePaperclip } from '../support/fake-paperclip.js';
import { serveOnLoopback } from '../support/loopback.js';
import { day } from '../support/sluice.js';

it('writes a config that needs no key, never over another, and edits it around its comments', async () => {
  const { run, json, folder } = commandLine();
  const comments = () => readFileSync(join(folder, 'sluice.yaml'), 'utf8').match(/^#.*/gm);
  expect([(await run('init')).status, (await run('init')).status]).toEqual([0, 2]);
  const before = comments();
  await run('sources', 'add', 'https://github.com/acme/widget');
  await run('sources', 'remove', 'lobsters');
  expect(await json('sources')).toMatchObject([
    { source: 'acme/widget', scanner: 'github-repo', cooldownHours: 24 },
    { source: 'hacker-news', status: 'ACTIVE', cooldownHours: 1 },
    { source: 'lobsters', status: 'REMOVED' },
  ]);
  expect(comments()).toEqual(before);
});

it('takes sluice.yml for the config, and does not hide it behind a new one', async () => {
  const { run, json, file } = commandLine();
  file('sluice.yml', 'sources: [{ name: crawler, kind: outside }]');
  expect(await run('init')).toMatchObject({ status: 2, stderr: expect.stringContaining('sluice.yml exists') });
  expect(await json('sources')).toMatchObject([{ source: 'crawler' }]);
});

it('lets one of several outside scanners go ahead, and tells the others when they may', async () => {
  const { run } = commandLine();
  const asked = await Promise.all([1, 2, 3].map(() => run('may-scan', 'crawler')));
  expect(asked.map(({ status }) => status).sort()).toEqual([0, 1, 1]);
  expect(asked.find(({ status }) => status === 1).stdout).toMatch(/rate-limit until \d{4}-\d\d-\d\dT/);
});

it('reports a flagged source as a finding, until it is revived', async () => {
  const { run, file } = commandLine();
  const events = [0, 1, 2].map((n) => ({
    source: 'noise',
    url: `https://a.example/${n}`,
    at: day(n),
    analysis: { icpScore: 0 },
  }));
  await run('run', file('events.jsonl', events));
  expect(await run('sources', '--at-risk')).toMatchObject({
    status: 1,
    stdout: 'AUDIT_FLAGGED: noise (3 zero cycles)\n',
  });
  expect(await run('sources', 'revive', 'nosie')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('nosie'),
  });
  await run('sources', 'revive', 'noise');
  expect((await run('sources', '--at-risk')).status).toBe(0);
});

it("runs a user's command in the config's folder, and reports its bad rows", async () => {
  const { run, file, json } = commandLine();
  file('rows.jsonl', [{ title: 'A made-up lead' }, { url: 'nonsense' }]);
  await run('sources', 'add', 'cat rows.jsonl', '--kind', 'command', '--name', 'leads');
  expect(await run('scan')).toMatchObject({ status: 1, stdout: expect.stringContaining('1 signal, 1 queued') });
  expect(await json('export', 'dead-letters')).toMatchObject([{ file: 'leads', line: 2 }]);
});

it('has the doctor try each connection and name those that fail', async () => {
  const paperclip = await startFakePaperclip();
  const github = await fakeGitHub({ '/rate_limit': { resources: { core: { remaining: 59, limit: 60 } } } });
  const { url, received } = await serveOnLoopback(({ path }) =>
    path === '/v1/models' ? { body: { data: [{ id: 'm' }] } } : { status: 404 },
  );
  const { json, file } = commandLine({ GITHUB_API_URL: github.url, ...paperclip.env });
  const deliveries = [paperclip.config, { type: 'slack', url }, { type: 'webhook', url }, { type: 'digest' }];
  const sources = [
    { name: 'acme/gone', kind: 'github-repo' },
    { name: 'blog', kind: 'feed', url },
  ];
  file(
    'sluice.yaml',
    JSON.stringify({ icp: 'Anyone', llm: { model: 'm', baseUrl: `${url}/v1` }, sources, deliveries }),
  );
  const found = await json('doctor', '--registry', url);
  expect(Object.fromEntries(found.map(({ check, status }) => [check, status]))).toMatchObject({
    config: 'ok',
    log: 'ok',
    registry: 'failed',
    GitHub: 'ok',
    'source acme/gone': 'failed',
    'source blog': 'failed',
    LLM: 'ok',
    'delivery paperclip': 'ok',
    'delivery slack': 'ok',
    'delivery webhook': 'failed',
    'delivery digest': 'ok',
  });
  expect([...received, ...paperclip.received].filter(({ method }) => method === 'POST')).toEqual([]);
});

it('has the doctor report a broken config as a finding', async () => {
  const { run, file } = commandLine();
  file('sluice.yaml', 'sources: [{ name: blog, kind: feed }]');
  expect(await run('doctor')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/config +FAILED.*sources\.0\.url/),
  });
});
