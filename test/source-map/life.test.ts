import { describe, expect, it, vi } from 'vitest';
import { archiveOf, background, crowd, DAY, NOW, times } from '../support/archive.js';
import { commandLine } from '../support/cli.js';
import { canRunSql, fakeBigQuery } from '../support/fake-bigquery.js';
import { fakeGitHub } from '../support/fake-github.js';
import { startFakeLlm } from '../support/fake-llm.js';
import { exported, open } from '../support/sluice.js';
import { answerAsMapper, byRepo, isPlanCall, listed, mapperLlm } from '../support/source-map.js';

const icp = 'support teams';
const forever = () => new Promise<never>(() => {});
const until = (check: () => unknown) => vi.waitUntil(check, { timeout: 30_000 });

describe('a running build', () => {
  async function stalled(map = {}) {
    const names = times(200, (index) => `a/r${index}`);
    const github = await fakeGitHub(Object.fromEntries(names.map((name) => [`/repos/${name}`, forever])));
    const sluice = await open({ env: { GITHUB_TOKEN: 'made-up', GITHUB_API_URL: github.url }, config: { map } });
    const { id } = await sluice.startMapBuild({ candidates: listed(...names) });
    await until(() => github.received.length > 0);
    return { github, sluice, id };
  }
  const quick = (sluice) => sluice.buildMap({ candidates: listed('x/y') }, { archive: archiveOf(crowd('x/y', 1, 1)) });

  it("has a second of its org skipped, and lets another org's run", async () => {
    const { sluice, id } = await stalled();
    const second = await sluice.startMapBuild({ queries: ['any'] });
    expect(await sluice.mapBuild(second.id)).toMatchObject({
      status: 'skipped',
      reason: `build ${id} is still running`,
    });
    expect((await quick(sluice)).status).toBe('skipped');
    await sluice.cancelMapBuild();
    expect((await quick(sluice.forOrg('other'))).status).toBe('done');
    expect(await sluice.showMap()).toBeNull();
  });

  it('makes none of its waiting calls once cancelled, and frees the org', async () => {
    const { github, sluice, id } = await stalled();
    expect(await sluice.cancelMapBuild()).toMatchObject({ id, status: 'cancelled', step: 'retrieve' });
    await sluice.run();
    expect(github.received.length).toBeLessThanOrEqual(6);
    expect(await exported(sluice, 'candidates')).toEqual([]);
    expect((await quick(sluice)).status).toBe('done');
    expect(await sluice.cancelMapBuild()).toBeNull();
  });

  it("counts towards the day's builds", async () => {
    const { sluice } = await stalled({ dailyBuilds: 1 });
    await sluice.cancelMapBuild();
    expect(await quick(sluice)).toMatchObject({ status: 'skipped', reason: 'over the limit of 1 builds a day' });
  });

  it.runIf(canRunSql)('survives kills without paying twice for the plan or the query', async () => {
    const bigQuery = await fakeBigQuery(crowd('a/b', 30, 9, Date.now() - 2 * DAY));
    let stallsAt = 'query';
    bigQuery.beforeResults = () => (stallsAt === 'query' ? forever() : undefined);
    const llm = await startFakeLlm((call) =>
      stallsAt === 'rank' && !isPlanCall(call) ? forever() : answerAsMapper(call),
    );
    const cli = commandLine();
    cli.file('sluice.yaml', JSON.stringify({ icp, llm: llm.config, map: { bigquery: bigQuery.config } }));
    const build = ['map', 'build', '--candidates', cli.file('repos.csv', 'repo\na/b\n')];
    async function killWhen(args: string[], check: () => unknown) {
      const { child, ended } = cli.start(...args);
      await until(check);
      child.kill('SIGKILL');
      await ended;
    }
    await killWhen(build, () => bigQuery.jobs.size > 0);
    stallsAt = 'rank';
    await killWhen(['map', 'resume'], () => llm.calls.length === 2);
    stallsAt = '';

    expect(await cli.json(...build)).toMatchObject([{ status: 'done', isResumed: true, adds: ['a/b'] }]);
    expect([bigQuery.dryRuns, bigQuery.jobs.size, llm.calls.map(isPlanCall)]).toEqual([1, 1, [true, false, false]]);
  });
});

describe('a map', () => {
  async function mapped() {
    const llm = await mapperLlm((repo, { model }) =>
      model === 'strict' && repo === 'a/two' ? { isAntiPattern: true } : {},
    );
    const clock = { nowMs: NOW };
    const archive = archiveOf(background(), [
      ...crowd('a/one', 50, 10),
      ...crowd('a/two', 30, 10),
      ...crowd('a/small', 3, 1),
      ...crowd('a/three', 20, 10, NOW - 60 * DAY),
    ]);
    const sluice = await open({ now: () => clock.nowMs++, config: { icp, llm: llm.config, map: { archive } } });
    const candidates = [
      ...listed('a/one', 'a/two'),
      { repo: 'a/small', stars: 9000 },
      { repo: 'a/awesome-x', stars: 800 },
    ];
    const first = await sluice.buildMap({ candidates });
    const active = async () => (await sluice.showMap()).active;
    return { sluice, llm, clock, first, active, candidates };
  }

  it('gains sources on a rebuild, loses them only when that is applied, and gets them back from the earlier build', async () => {
    const { sluice, first, active } = await mapped();
    expect(await sluice.buildMap({ candidates: listed('a/one', 'a/three') })).toMatchObject({
      adds: ['a/three'],
      removes: ['a/two'],
    });
    expect(await active()).toEqual(['a/one', 'a/three', 'a/two']);
    expect(await sluice.applyMapBuild()).toEqual({ isApplied: true, added: [], removed: ['a/two'] });
    expect(await sluice.applyMapBuild(first.id)).toEqual({ isApplied: true, added: ['a/two'], removed: ['a/three'] });
  });

  it('keeps a source that a rebuild had too little evidence to judge', async () => {
    const { sluice, candidates } = await mapped();
    expect((await sluice.buildMap({ candidates }, { archive: archiveOf(background(0)) })).removes).toEqual([]);
  });

  it("keeps a user's word through later builds", async () => {
    const { sluice, first, active, candidates } = await mapped();
    expect(await sluice.reviewMap(['https://github.com/A/Small'], 'accept')).toMatchObject({ added: ['a/small'] });
    expect(await sluice.reviewMap(['a/two'], 'reject')).toMatchObject({ removed: ['a/two'] });
    expect(await sluice.buildMap({ candidates })).toMatchObject({ adds: [], removes: [] });
    await sluice.applyMapBuild(first.id);
    expect(await active()).toEqual(['a/one', 'a/small']);
    expect((await byRepo(sluice))['a/small']).toMatchObject({
      decision: 'activated',
      step: 'review',
      rules: ['few-people'],
    });
    await expect(sluice.reviewMap(['a/typo'], 'accept')).rejects.toThrow('not a candidate');
  });

  it('tries another model on the same figures, beside the star baseline, and changes nothing', async () => {
    const { sluice, llm, first, active } = await mapped();
    const trial = await sluice.buildMap({ basedOn: first.id, rankModel: 'strict', guidance: 'Be strict.' });
    expect(trial).toMatchObject({ status: 'done', removes: ['a/two'], cost: { llmCalls: 1 } });
    expect(llm.calls.at(-1).instructions).toContain('Be strict.');
    expect(await exported(sluice, 'map-people')).toHaveLength(3);
    expect(await active()).toEqual(['a/one', 'a/two']);
    expect(await sluice.compareMaps([first.id, trial.id, 'baseline'])).toMatchObject([
      {
        model: 'fake-model',
        only: ['a/two'],
        scores: { median_source_yield: 40, pct_content_repos: 0, expected_people: 80 },
      },
      { model: 'strict', only: [], scores: { median_source_yield: 50 } },
      {
        name: 'baseline',
        only: ['a/small', 'a/awesome-x'],
        scores: { median_source_yield: 3, pct_content_repos: 0.5 },
      },
    ]);
  });

  it('is scored again after 30 days, on the cards that its sources opened in them', async () => {
    const { sluice, clock } = await mapped();
    const signal = (days: number, actor: string) => ({
      source: 'a/one',
      url: `https://github.com/a/one/issues/${days}`,
      actor,
      at: new Date(NOW + days * DAY).toISOString(),
      analysis: { icpScore: 0 },
    });
    clock.nowMs += 29 * DAY;
    await sluice.run({ events: [signal(1, 'ann'), signal(2, 'ann'), signal(3, 'bob')] });
    expect((await sluice.showMap()).rescore).toBeNull();
    clock.nowMs += 5 * DAY;
    await sluice.run({ events: [signal(33, 'late')] });
    expect((await sluice.showMap()).rescore).toMatchObject({
      median_source_yield: 1,
      pct_zero_yield_sources: 0.5,
      cards: 3,
    });
  });

  it("puts a repo ahead for the org's own approved cards", async () => {
    const { sluice, candidates } = await mapped();
    await sluice.run({ events: [{ source: 'feed', url: 'https://github.com/a/two', analysis: { icpScore: 0 } }] });
    await sluice.decide({ subject: 'a/two', decision: 'BUILD' });
    expect((await sluice.buildMap({ candidates })).status).toBe('done');
    expect(Object.keys(await byRepo(sluice)).slice(0, 2)).toEqual(['a/two', 'a/one']);
  });

  it('lists its people, and hides the stale ones only while asked to', async () => {
    const { sluice } = await mapped();
    await sluice.buildMap({ candidates: listed('a/one', 'a/three') });
    const count = async (query) => (await sluice.mapPeople(query)).length;
    expect([
      await count({ withinDays: 30 }),
      await count({}),
      await count({ repos: ['a/three'] }),
      await count({ tag: 'support-teams' }),
    ]).toEqual([80, 100, 20, 70]);
    expect((await sluice.mapPeople())[0]).toMatchObject({
      login: 'one-fan0',
      isContributor: true,
      signals: 1,
      repos: ['a/one'],
    });
  });
});
