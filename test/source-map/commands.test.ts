import { expect, it } from 'vitest';
import { doctor } from '../../src/app/doctor/index.js';
import { archiveOf, background, crowd, event } from '../support/archive.js';
import { commandLine } from '../support/cli.js';
import { fakeBigQuery } from '../support/fake-bigquery.js';
import { open, scratch } from '../support/sluice.js';
import { listed } from '../support/source-map.js';

it('builds from a file and a folder with nothing else, and takes a repo from review to the manifest', async () => {
  const cli = commandLine();
  const archive = archiveOf(background(), [...crowd('Acme/Desk', 30, 9), event('Acme/Desk', '=cmd()', 'Watch')]);
  const file = cli.file(
    'repos.csv',
    '\uFEFFRepo;Description;Stars\r\nAcme/Desk;A desk;"1,200"\r\nx/awesome-desks;;9\r\noops;;\r\n;;\r\nTotal;;1209\r\n',
  );
  const built = await cli.run('map', 'build', '--candidates', file, '--archive', archive);
  expect(built).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('2 candidates, 0 activated, 1 for review, 1 rejected'),
  });
  expect(built.stderr).toContain('repos.csv:4: repo is "oops"');
  expect(await cli.json('map', 'show')).toMatchObject([
    {
      repo: 'Acme/Desk',
      decision: 'review',
      step: 'gate',
      reason: expect.stringContaining('untagged'),
      stars: 1200,
      probe: { people: 31 },
    },
    { repo: 'x/awesome-desks', decision: 'rejected', step: 'prefilter', probe: null },
  ]);
  expect((await cli.run('map', 'accept', 'acme/desk')).stdout).toBe('Added acme/desk.\n');
  expect((await cli.run('sources')).stdout).toContain('acme/desk');
  expect((await cli.run('map', 'show')).stdout).toMatch(
    /untagged.*\n.*\nAcme\/Desk +31 +29%[\s\S]*Rejected[\s\S]*content: a list/,
  );
  expect((await cli.run('map', 'compare')).stdout).toMatch(/median_source_yield +31 +31/);
  expect((await cli.run('map', 'people', '--csv')).stdout).toContain("\n'=cmd(),false,1,");
});

it.each([
  [{ queries: ['x'] }, {}, 'nothing to measure with'],
  [{ candidates: listed('a/b') }, { archive: 'no/such/folder' }, 'not a folder'],
  [{ candidates: listed('oops') }, {}, 'no row is a candidate'],
  [{ candidates: Array(10_001).fill({ repo: 'a/b' }) }, {}, 'at most 10000'],
  [{ site: 'file:///etc/hosts' }, {}, 'site'],
  [{ archive: '/' }, {}, 'archive'],
  [{ rankModel: 'm' }, {}, 'needs an llm'],
])('refuses wrong call %# before anything is logged', async (input, local, message) => {
  const sluice = await open();
  await expect(sluice.startMapBuild(input, local)).rejects.toThrow(message);
  expect(await sluice.mapBuilds()).toEqual([]);
});

it('has doctor try the archive and BigQuery, free of charge', async () => {
  const bigQuery = await fakeBigQuery([]);
  const found = await doctor({
    data: scratch(),
    env: {},
    config: { map: { archive: scratch(), bigquery: bigQuery.config } },
  });
  expect(found.filter(({ check }) => ['archive', 'bigquery'].includes(check))).toMatchObject([
    { status: 'failed', detail: expect.stringContaining('no GH Archive files') },
    { status: 'ok', detail: expect.stringContaining('40 GB') },
  ]);
  expect(bigQuery.jobs.size).toBe(0);
});
