import { expect, it } from 'vitest';
import { fakeGitHub } from '../support/fake-github.js';
import { scoring, signalsIn, startFakeLlm } from '../support/fake-llm.js';
import { startFakePaperclip } from '../support/fake-paperclip.js';
import { serveOnLoopback } from '../support/loopback.js';
import { distinct } from '../support/made-up.js';
import { allCards, day, exported, open } from '../support/sluice.js';

const DAYS = 45;
const KILL_DAY = 20;
const range = (from: number, to: number) => Array.from({ length: to - from }, (_, index) => from + index);

/** Made-up sources. Each shows only what it published today; a title that starts with "fit" suits the ICP. */
async function startWorld() {
  const world = { today: 0, visits: {} as Record<string, number[]> };
  const post = (name: string, more = {}) => ({ id: name, ...distinct(name, more) });
  const issueUrl = (number: number) => `https://github.com/acme/widget/issues/${number}`;
  const feeds = {
    noise: (today) => [post(`off-noise-${today}`)],
    comeback: (today) => [post(`${today < 10 ? 'off' : 'fit'}-comeback-${today}`)],
    weekly: (today) => [post(`fit-weekly-${Math.floor(today / 7)}`)],
    // Its own story, the repo, the weekly blog's post again, and a link into the repo.
    news: (today) => [
      post(`fit-news-${today}`),
      post('fit-widget', { url: 'https://github.com/acme/widget' }),
      post(`fit-weekly-${Math.floor((today - 1) / 7)}`),
      post(`fit-linked-${today}`, { url: issueUrl(1000 + today) }),
    ],
  };
  const visit = (source: string) => {
    world.visits[source] = [...(world.visits[source] ?? []), world.today];
  };
  const { url } = await serveOnLoopback(({ path }) => {
    visit(path.slice(1));
    return {
      body: { version: 'https://jsonfeed.org/version/1.1', title: 'Made up', items: feeds[path.slice(1)](world.today) },
    };
  });
  const github = await fakeGitHub({
    '/repos/acme/widget/issues'() {
      visit('acme/widget');
      const { today } = world;
      return [
        {
          number: today + 1,
          html_url: issueUrl(today + 1),
          title: post(`fit-issue-${today}`).title,
          created_at: day(today),
        },
      ];
    },
  });
  const sources = [
    ...Object.keys(feeds).map((name) => ({ name, kind: 'feed', url: `${url}/${name}` })),
    { name: 'acme/widget', kind: 'github-repo', include: ['issues'] },
  ];
  return Object.assign(world, { config: { sources, github: { baseUrl: github.url } } });
}

/** Gives each source's status at the end of each day. */
async function live(world, options, afterDay = async (_sluice) => {}) {
  const sluice = await open({ ...options, now: () => Date.parse(day(world.today)) });
  const history = {};
  await sluice.run();
  for (const today of range(0, DAYS)) {
    world.today = today;
    await sluice.tick();
    await sluice.run();
    await afterDay(sluice);
    for (const status of await sluice.sources()) history[status.source] = [...(history[status.source] ?? []), status];
  }
  const daysWhen = (source: string, status: string) =>
    range(0, DAYS).filter((each) => history[source][each].status === status);
  return { sluice, history, daysWhen };
}

it('retires, recovers, keeps and blocks the right sources over 45 days, and pays only for cards', async () => {
  const world = await startWorld();
  const llm = await startFakeLlm(scoring(({ title }) => (title.startsWith('fit') ? 0.8 : 0)));
  const paperclip = await startFakePaperclip();
  const config = {
    ...world.config,
    icp: 'Made up',
    llm: llm.config,
    deliveries: [{ ...paperclip.config, minScore: 0.5 }],
  };
  const { sluice, history, daysWhen } = await live(world, { config, env: paperclip.env }, async (sluice) => {
    if (world.today !== KILL_DAY) return;
    paperclip.review('fit-widget', 'cancelled', 'Abandoned');
    await sluice.deliver();
  });

  // The irrelevant source is audited at its third cycle and only then; auto-killed; on probation; pruned.
  expect(history.noise.map(({ flaggedAt }) => flaggedAt)).toEqual([null, null, ...Array(DAYS - 2).fill(day(2))]);
  expect(daysWhen('noise', 'EXHAUSTED')).toEqual(range(5, 35));
  expect(daysWhen('noise', 'PRUNED')).toEqual(range(35, DAYS));
  expect(world.visits.noise).toEqual([...range(0, 6), 12, 19, 26, 33]);
  expect((await sluice.kills()).autoKills.findLast(({ sourceId }) => sourceId === 'noise')).toMatchObject({
    threshold: 0.15,
    killedAt: day(6),
  });

  // Another recovers on its first probation, and the weekly blog lives.
  expect(world.visits.comeback).toEqual([...range(0, 6), ...range(12, DAYS)]);
  expect(daysWhen('comeback', 'ACTIVE')).toEqual([0, 1, ...range(12, DAYS)]);
  expect(daysWhen('weekly', 'ACTIVE')).toEqual(range(0, DAYS));

  // The KILL made in Paperclip stops the repo's scans, and others' signals about it, for 7 days.
  const blocked = range(KILL_DAY + 1, KILL_DAY + 7);
  expect(world.visits['acme/widget']).toEqual(range(0, DAYS).filter((each) => !blocked.includes(each)));
  const verdicts = (await exported(sluice, 'verdicts')).filter(({ kind }) => kind === 'signal');
  expect(verdicts.filter(({ gate }) => gate === 'kill-list').map(({ at }) => at)).toEqual(blocked.map(day));

  // By the LLM server's own count: each card once, and no dropped signal.
  const asked = llm.calls.flatMap(signalsIn).map(({ title }) => title);
  expect(asked.sort()).toEqual((await allCards(sluice)).map(({ title }) => title).sort());
  expect(asked.filter((title) => title.startsWith('off-noise'))).toHaveLength(world.visits.noise.length);
  expect(asked.filter((title) => title.startsWith('fit-linked'))).toHaveLength(DAYS - blocked.length);
  expect(verdicts.filter(({ outcome }) => outcome === 'dropped').length).toBeGreaterThan(blocked.length);
}, 120_000);

it('keeps a weekly blog alive for 45 days with no LLM', async () => {
  const world = await startWorld();
  const config = { sources: world.config.sources.filter(({ name }) => name === 'weekly') };
  const { sluice, daysWhen } = await live(world, { config });
  expect(daysWhen('weekly', 'ACTIVE')).toEqual(range(0, DAYS));
  expect(world.visits.weekly).toEqual(range(0, DAYS));
  expect(await allCards(sluice)).toHaveLength(7);
}, 120_000);
