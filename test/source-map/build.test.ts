import { describe, expect, it } from 'vitest';
import { archiveOf, background, crowd, DAY, event, NOW, times } from '../support/archive.js';
import { canRunSql, fakeBigQuery } from '../support/fake-bigquery.js';
import { fakeGitHub, Raw, rateLimited } from '../support/fake-github.js';
import { completion, llmError, startFakeLlm } from '../support/fake-llm.js';
import { serveOnLoopback } from '../support/loopback.js';
import { allCards, exported, open } from '../support/sluice.js';
import {
  answerAsMapper,
  byRepo,
  isPlanCall,
  listed,
  mapperLlm,
  PLAN,
  repoItem,
  reposAsked,
} from '../support/source-map.js';

const now = () => NOW;
const icp = 'support teams';
const env = { GITHUB_TOKEN: 'made-up-token' };

describe('the eight named repos', () => {
  // The figures are the ones that the rules were drawn from. The events that give them are made up.
  const events = [
    ...background(),
    ...crowd('botpress/botpress', 1419, 200),
    ...crowd('aquasecurity/trivy', 1242, 149),
    ...crowd('chatwoot/chatwoot', 319, 60),
    ...crowd('KeygraphHQ/shannon', 1405, 14),
    ...crowd('swisskyrepo/PayloadsAllTheThings', 827, 8),
    ...crowd('RasaHQ/rasa', 8, 3),
    ...crowd('scikit-learn/scikit-learn', 500, 100),
    ...crowd('marcusquinn/aidevops', 12, 4),
    ...times(12 * 607, () => event('marcusquinn/aidevops', 'aidevops-fan0', 'Push')),
  ];
  const items = [
    ...[
      'botpress/botpress',
      'aquasecurity/trivy',
      'chatwoot/chatwoot',
      'KeygraphHQ/shannon',
      'marcusquinn/aidevops',
    ].map((name) => repoItem(name)),
    repoItem('swisskyrepo/PayloadsAllTheThings'),
    repoItem('RasaHQ/rasa', { stargazers_count: 21_265 }),
    repoItem('scikit-learn/scikit-learn', { description: 'scikit-learn: machine learning in Python' }),
  ];

  it.each(canRunSql ? ['archive', 'bigquery'] : ['archive'])(
    'come out as stated by %s, and lead on to cards',
    async (probe) => {
      const issue = {
        id: 1,
        number: 1,
        html_url: 'https://github.com/chatwoot/chatwoot/issues/1',
        title: 'Routing by skill',
        user: { login: 'newcomer' },
        created_at: new Date(NOW).toISOString(),
        updated_at: new Date(NOW).toISOString(),
      };
      const github = await fakeGitHub({
        '/search/repositories': items,
        '/repos/chatwoot/chatwoot/issues': [issue],
        '/repos/chatwoot/chatwoot/releases': [],
      });
      const site = await serveOnLoopback(() => ({ body: '<script>x</script><h1>A desk for support</h1>' }));
      const llm = await mapperLlm((repo) =>
        repo === 'aquasecurity/trivy' ? { category: 'competitor', nicheTags: ['Security Teams'] } : {},
      );
      const map =
        probe === 'archive' ? { archive: archiveOf(events) } : { bigquery: (await fakeBigQuery(events)).config };
      const sluice = await open({ now, env, config: { icp, llm: llm.config, github: { baseUrl: github.url }, map } });

      const steps = new Set();
      const build = await sluice.buildMap({ site: site.url }, {}, { onProgress: ({ step }) => steps.add(step) });
      expect(build).toMatchObject({
        status: 'done',
        notes: [],
        cost: { llmCalls: 2 },
        scores: { sources: 4, median_source_yield: 871, taxonomy_discrimination: 1 },
      });
      expect([...steps]).toEqual(expect.arrayContaining(['plan', 'retrieve', 'prefilter', 'probe', 'rank']));
      const repos = await byRepo(sluice);
      expect(
        Object.values(repos).map(({ source: repo, decision, step, rules, probe }) => [
          repo,
          decision,
          step,
          rules.join(),
          probe?.people,
        ]),
      ).toEqual([
        ['botpress/botpress', 'activated', 'gate', '', 1419],
        ['keygraphhq/shannon', 'rejected', 'gate', 'contributor-ratio', 1405],
        ['aquasecurity/trivy', 'activated', 'gate', '', 1242],
        ['scikit-learn/scikit-learn', 'activated', 'gate', '', 500],
        ['chatwoot/chatwoot', 'activated', 'gate', '', 319],
        ['marcusquinn/aidevops', 'review', 'gate', 'firehose', 12],
        ['rasahq/rasa', 'review', 'gate', 'few-people', 8],
        ['swisskyrepo/payloadsallthethings', 'rejected', 'prefilter', 'content', undefined],
      ]);
      expect(repos['marcusquinn/aidevops'].probe.signalsPerPerson).toBe(608);
      expect(repos['aquasecurity/trivy']).toMatchObject({
        isCompetitor: true,
        nicheTags: ['security-teams'],
        provenance: ['search:support desk'],
      });
      expect((await sluice.showMap()).views.map(({ slug, repos }) => [slug, repos.length])).toEqual([
        ['support-teams', 3],
        ['security-teams', 1],
      ]);
      expect(JSON.parse(llm.calls[0].data).site).toBe('A desk for support');
      const counts = await Promise.all(
        ['candidates', 'probed', 'ranked', 'sources'].map(async (topic) => (await exported(sluice, topic)).length),
      );
      expect(counts).toEqual([8, 7, 7, 4]);

      await sluice.scan(['chatwoot/chatwoot']);
      expect(await allCards(sluice)).toMatchObject([{ source: 'chatwoot/chatwoot', title: 'Routing by skill' }]);
      expect((await sluice.mapPeople()).map(({ login }) => login)).toContain('newcomer');
    },
  );
});

describe.runIf(canRunSql)('BigQuery', () => {
  it('is asked once for 600 candidates, and neither it nor the LLM hears of a prefiltered one', async () => {
    const names = times(600, (index) => `acme/widget${index}`);
    const bigQuery = await fakeBigQuery([...background(), ...names.flatMap((name) => crowd(name, 11, 5))]);
    const llm = await mapperLlm();
    const sluice = await open({ now, config: { icp, llm: llm.config, map: { bigquery: bigQuery.config } } });
    await sluice.decide({ subject: 'Acme/Killed', decision: 'KILL' });
    const stopped = [
      ...listed('x/awesome-desks', 'acme/killed', 'rival/any'),
      { repo: 'x/old', pushedAt: '2024-01-01' },
      { repo: 'x/shut', archived: true },
    ];
    const build = await sluice.buildMap({ candidates: [...listed(...names), ...stopped], exclusions: ['Rival/*'] });

    expect([bigQuery.dryRuns, bigQuery.jobs.size, build.cost.bigQueryBytes, build.adds.length]).toEqual([
      1, 1, 40e9, 60,
    ]);
    const [{ query }] = bigQuery.jobs.values();
    expect(query.queryParameters[1].parameterValue.arrayValues.map(({ value }) => value)).toEqual(names);
    expect(Number(query.maximumBytesBilled)).toBeLessThan(50e9);
    expect(reposAsked(llm.calls).sort()).toEqual(names.toSorted());
    const repos = await byRepo(sluice);
    expect(stopped.map(({ repo }) => repos[repo].rules[0])).toEqual([
      'content',
      'killed',
      'excluded',
      'idle',
      'archived',
    ]);
    expect(Object.values(repos).filter(({ rules }) => rules[0] === 'map-full')).toHaveLength(540);
  });

  it("runs no query once the day's cap would be broken, and again the next day", async () => {
    const bigQuery = await fakeBigQuery(crowd('a/b', 1, 1), 60e9);
    let nowMs = NOW;
    const sluice = await open({ now: () => nowMs, config: { map: { bigquery: bigQuery.config } } });
    const build = () => sluice.buildMap({ candidates: listed('a/b') });
    expect((await build()).status).toBe('done');
    expect(await build()).toMatchObject({
      status: 'failed',
      reason: expect.stringContaining('60 GB, and 40 GB is left'),
    });
    expect(bigQuery.jobs.size).toBe(1);
    nowMs += DAY;
    expect((await build()).status).toBe('done');
  });
});

it('estimates a build without logging or spending, and runs no query for one that is over the cap', async () => {
  const bigQuery = await fakeBigQuery([], 2 ** 40);
  const llm = await mapperLlm();
  const prices = { 'fake-model': { input: 5, output: 25 } };
  const sluice = await open({
    now,
    config: { icp, llm: { ...llm.config, prices }, map: { bigquery: bigQuery.config } },
  });
  const input = { candidates: listed(...times(50, (index) => `a/b${index}`)) };
  const estimate = await sluice.estimateMapBuild(input);
  expect(estimate).toMatchObject({
    mostCandidates: 50,
    llm: { calls: 4 },
    bigQuery: { usd: 6.25, refusal: expect.stringContaining('100 GB') },
  });
  expect(estimate.llm.usd).toBeGreaterThan(0.1);
  expect([llm.calls, await sluice.mapBuilds()]).toEqual([[], []]);
  expect((await sluice.buildMap(input)).status).toBe('failed');
  expect([bigQuery.jobs.size, reposAsked(llm.calls)]).toEqual([0, []]);
});

describe('missing data', () => {
  const lossy = () => archiveOf([...background(0), ...crowd('a/farm', 25, 0)]);
  const candidates = listed('a/farm', 'a/unseen');

  it("ends in insufficient evidence on a window with 2026's mix of events", async () => {
    const sluice = await open({ now });
    await sluice.buildMap({ candidates }, { archive: lossy() });
    for (const each of Object.values(await byRepo(sluice)))
      expect(each).toMatchObject({
        decision: 'review',
        reason: expect.stringMatching(/^insufficient evidence: the archive has lost/),
      });
  });

  it('is made up for by REST where there is a token, unless its limit is spent', async () => {
    const github = await fakeGitHub({
      '/repos/a/unseen/events': crowd('a/unseen', 40, 9),
      '/repos/a/farm/events': rateLimited(Date.now() + DAY),
    });
    const llm = await mapperLlm();
    const sluice = await open({ now, env, config: { icp, llm: llm.config, github: { baseUrl: github.url } } });
    const { notes } = await sluice.buildMap({ candidates }, { archive: lossy() });
    expect(await byRepo(sluice)).toMatchObject({
      'a/unseen': { decision: 'activated', probe: { kind: 'rest', people: 40, isLowerBound: true } },
      'a/farm': { decision: 'review', rules: ['insufficient-evidence'] },
    });
    expect(notes.join()).toContain('rate limit');
  });

  it('trusts neither the ratio nor the yield of a repo that gained 900 stars, of which the archive holds 4', async () => {
    const seen = [...crowd('a/b', 4, 0), ...times(6, (index) => event('a/b', `dev${index}`, 'Push'))];
    const github = await fakeGitHub({
      '/repos/a/b': repoItem('a/b', { stargazers_count: 5000 }),
      '/repos/a/b/stargazers/history': [{ week: (NOW - 14 * DAY) / 1000, total: 900, days: [0, 400, 500, 0, 0, 0, 0] }],
    });
    const sluice = await open({ now, env, config: { github: { baseUrl: github.url } } });
    await sluice.buildMap({ candidates: listed('a/b') }, { archive: archiveOf(background(), seen) });
    expect((await byRepo(sluice))['a/b']).toMatchObject({
      decision: 'review',
      reason: expect.stringContaining('insufficient evidence: it gained 900 stars, but the archive holds 4'),
      probe: { contributorRatio: 0.6 },
    });
  });
});

describe('with no LLM', () => {
  it('counts 95 stars, 3 forks, 2 pull requests and a bot as 100 people and a ratio of 0.02', async () => {
    const did = (count, type) => times(count, (index) => event('a/b', `${type}${index}`, type));
    const archive = archiveOf([
      ...did(95, 'Watch'),
      ...did(3, 'Fork'),
      ...did(2, 'PullRequest'),
      event('a/b', 'renovate[bot]', 'Push'),
    ]);
    const sluice = await open({ now });
    await sluice.buildMap({ candidates: listed('a/b') }, { archive });
    expect((await byRepo(sluice))['a/b']).toMatchObject({
      decision: 'rejected',
      probe: { people: 100, contributors: 2, contributorRatio: 0.02 },
    });
  });

  it('searches, prefilters, measures and gates on a token alone, and goes on without a search that fails', async () => {
    const github = await fakeGitHub({
      '/search/repositories': (query) =>
        query.get('q') === 'bad'
          ? new Raw({ status: 422, body: { message: 'Validation Failed' } })
          : ['a/good', 'a/farm', 'a/desk-tutorial'].map((name) => repoItem(name)),
      '/repos/a/good/events': crowd('a/good', 30, 10),
      '/repos/a/farm/events': crowd('a/farm', 150, 1),
    });
    const sluice = await open({ now, env: { ...env, GITHUB_API_URL: github.url } });
    const { notes, adds } = await sluice.buildMap({ queries: ['desk', 'bad'] });
    expect(await byRepo(sluice)).toMatchObject({
      'a/good': { decision: 'review', rules: ['untagged'] },
      'a/farm': { decision: 'rejected', rules: ['contributor-ratio'] },
      'a/desk-tutorial': { step: 'prefilter' },
    });
    expect([notes, adds]).toEqual([[expect.stringContaining('"bad" failed')], []]);
  });

  it('takes 5,000 candidates with long descriptions, and their people', async () => {
    const candidates = times(5000, (index) => ({ repo: `many/r${index}`, description: '語'.repeat(400) }));
    const sluice = await open({ now });
    await sluice.buildMap(
      { candidates },
      {
        archive: archiveOf(
          background(),
          candidates.flatMap(({ repo }) => crowd(repo, 10, 2)),
        ),
      },
    );
    const shown = (await sluice.showMap()).candidates;
    expect(shown.filter(({ probe }) => probe.people === 10)).toHaveLength(5000);
  });
});

describe('the LLM', () => {
  const names = times(45, (index) => `a/r${index}`);
  async function build(answer, llmConfig = {}, input = {}, map = {}) {
    const llm = await startFakeLlm(answer);
    const sluice = await open({ now, config: { icp, llm: { ...llm.config, ...llmConfig }, map } });
    const archive = archiveOf(
      background(),
      names.flatMap((name, index) => crowd(name, 20 + index, 5)),
    );
    return {
      llm,
      sluice,
      built: await sluice.buildMap({ candidates: listed(...names, 'a/deserted'), ...input }, { archive }),
    };
  }

  it('has a model and a fallback for each step, and is not asked about a repo with no people', async () => {
    const map = { plan: { model: 'planner' }, rank: { model: 'ranker', fallback: 'spare' } };
    const { llm, sluice } = await build(
      (call) => (call.model === 'ranker' ? llmError(404) : answerAsMapper(call)),
      {},
      {},
      map,
    );
    expect([...new Set(llm.calls.map(({ model }) => model))]).toEqual(['planner', 'ranker', 'spare']);
    expect(await byRepo(sluice)).toMatchObject({
      'a/r0': { ranking: { model: 'spare' } },
      'a/deserted': { rules: ['no-people'] },
    });
    expect(reposAsked(llm.calls)).not.toContain('a/deserted');
  });

  it('is asked twice more for a plan that it garbles, and then the build fails', async () => {
    const { llm, built } = await build(() => completion('not json'));
    expect([built.status, llm.calls.length, built.cost.llmCalls]).toEqual(['failed', 3, 3]);
  });

  it('is asked again only about what it left out, and a repo that it never judges is left for review', async () => {
    const { llm, sluice, built } = await build((call) =>
      answerAsMapper(call, (repo) => (repo === 'a/r7' ? { repo: 'in/vented' } : {})),
    );
    expect(reposAsked(llm.calls).toSorted()).toEqual([...names, 'a/r7', 'a/r7'].sort());
    expect((await byRepo(sluice))['a/r7']).toMatchObject({ decision: 'review', ranking: null });
    expect([built.adds.length, built.notes]).toEqual([
      44,
      ['some candidates were not ranked: the model left them out'],
    ]);
  });

  it('ranks the repos with the most people until the budget is spent', async () => {
    const usage = { prompt_tokens: 4000, completion_tokens: 5000 };
    const answer = (call) => (isPlanCall(call) ? completion(PLAN) : { body: { ...answerAsMapper(call).body, usage } });
    const { llm, built } = await build(answer, { dailyTokens: 20_000 });
    expect(reposAsked(llm.calls)).toEqual(names.slice(25).reverse());
    expect(built).toMatchObject({ status: 'done', notes: [expect.stringContaining('over the daily LLM budget')] });
  });

  it('is not called at all on a budget of nothing', async () => {
    const { llm, built } = await build(answerAsMapper, { dailyUsd: 0 });
    expect([built.status, llm.calls]).toEqual(['failed', []]);
  });
});
