import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { workOut } from '../../src/app/sources/work-out.js';
import { TOPICS } from '../../topology/stages.js';
import { fakeGitHub, rateLimited } from '../support/fake-github.js';
import { serveOnLoopback } from '../support/loopback.js';
import { allCards, day, exported, hour, open, scratch } from '../support/sluice.js';

const feedOf = (items: object[]) => ({
  body: { version: 'https://jsonfeed.org/version/1.1', title: 'Made up', items },
});
const item = (id: number, more = {}) => ({
  id: String(id),
  url: `https://blog.example/${id}`,
  title: `Post ${id}`,
  ...more,
});

async function withClock(options) {
  const clock = { time: day(0) };
  return { clock, sluice: await open({ ...options, now: () => Date.parse(clock.time) }) };
}

describe('health from pushed signals', () => {
  const signal = (number: number, more = {}) => ({
    source: 'crawler',
    url: `https://a.example/${number}`,
    at: day(number),
    ...more,
  });

  it('judges a request on the cycles before it in the file, and is the same after a second run', async () => {
    const { sluice, clock } = await withClock({});
    clock.time = day(7);
    const events = [0, 1, 2, 3, 4, 5, 6].flatMap((number) => [
      { type: 'scan-request', source: 'crawler', at: day(number) },
      signal(number, { analysis: { icpScore: 0 } }),
    ]);
    const report = await sluice.run({ events });
    expect(report).toMatchObject({ sources: { admitted: 6, dropped: { 'auto-kill': 1 } }, signals: { queued: 7 } });
    const first = await sluice.sources();
    expect(first).toMatchObject([{ status: 'EXHAUSTED', cycles: 7, consecutiveZeroCycles: 7, flaggedAt: hour(54) }]);
    await sluice.run({ events });
    expect(await sluice.sources()).toEqual(first);
  });

  it('does not decay a yielding source that gives every cycle the same name', async () => {
    const { sluice, clock } = await withClock({});
    clock.time = day(10);
    const events = [0, 1, 2, 3, 4, 5].flatMap((number) => [
      signal(number, { cycle: 'daily' }),
      { type: 'scan-completed', source: 'crawler', cycle: 'daily', at: day(number) },
    ]);
    await sluice.run({ events });
    expect(await sluice.sources()).toMatchObject([{ score: 1, cycles: 6 }]);
  });

  it('keeps orgs apart', async () => {
    const { sluice } = await withClock({});
    await sluice.run({ events: [{ type: 'source-score', org: 'other', source: 'crawler', score: 0 }] });
    expect(await sluice.mayScan('crawler')).toMatchObject({ isAdmitted: true });
    expect(await sluice.forOrg('other').mayScan('crawler')).toMatchObject({ gate: 'auto-kill', nextAllowedAt: day(7) });
  });
});

describe('scan', () => {
  it('neither uses up the cooldown nor lowers the score when it fails, and logs no secret', async () => {
    let served = { status: 503 };
    const server = await serveOnLoopback(() => served);
    const url = `${server.url.replace('//', '//ann:hunter2@')}/hunter2/feed?token=hunter2`;
    const { sluice } = await withClock({ config: { sources: [{ name: 'blog', kind: 'feed', url }] } });
    expect((await sluice.scan()).scans).toMatchObject([{ failure: expect.stringContaining('answered 503') }]);
    expect(await sluice.sources()).toMatchObject([{ status: 'FAILING', score: 1 }]);

    served = feedOf([item(1), item(2)]);
    expect((await sluice.scan()).scans).toMatchObject([{ failure: null, signals: 2, queued: 2 }]);
    expect((await sluice.scan()).scans).toMatchObject([{ gate: 'rate-limit', nextAllowedAt: day(1) }]);
    expect(server.received).toHaveLength(2);
    for (const { name } of TOPICS) expect(JSON.stringify(await exported(sluice, name))).not.toContain('hunter2');
  });

  it('leaves GitHub alone until its rate limit lifts', async () => {
    const github = await fakeGitHub({ '/repos/acme/widget/issues': rateLimited(Date.parse(hour(1))) });
    const config = {
      sources: [{ name: 'acme/widget', kind: 'github-repo', include: ['issues'] }],
      github: { baseUrl: github.url },
    };
    const { sluice, clock } = await withClock({ config });
    const requests = [];
    for (const time of [hour(0), hour(0.5), hour(1)]) {
      clock.time = time;
      await sluice.scan();
      requests.push(github.received.length);
    }
    expect(requests).toEqual([1, 1, 2]);
  });

  it('takes an answer that is larger than a record', async () => {
    const items = Array.from({ length: 700 }, (_, id) => item(id, { content_text: 'word '.repeat(1600) }));
    const { url } = await serveOnLoopback(() => feedOf(items));
    const { sluice } = await withClock({ config: { sources: [{ name: 'blog', kind: 'feed', url }] } });
    await sluice.scan();
    expect(await allCards(sluice)).toHaveLength(700);
  });

  it("never uses one org's config for another's source", async () => {
    const server = await serveOnLoopback(() => feedOf([]));
    const data = scratch();
    const config = { sources: [{ name: 'blog', kind: 'feed', url: server.url }] };
    const other = await open({ data, org: 'other', config });
    await other.run();
    await other.close();
    const { scans } = await (await open({ data, config })).forOrg('other').scan();
    expect(scans[0].failure).toContain('does not have it in its config');
    expect(server.received).toEqual([]);
  });
});

describe('adding a source', () => {
  it.each([
    ['https://github.com/Acme/Widget/issues', { kind: 'github-repo', name: 'acme/widget' }],
    ['acme/widget.js', { kind: 'github-repo', name: 'acme/widget.js' }],
    ['https://github.com/acme/widget/releases.atom', { kind: 'feed', name: 'github.com-acme-widget-releases' }],
    ['https://github.com/trending/rust', { kind: 'github-search', query: 'language:rust' }],
    ['https://news.ycombinator.com/', { kind: 'hacker-news', name: 'hacker-news' }],
    ['https://hn.algolia.com/?q=kafka', { kind: 'hacker-news', name: 'hacker-news-kafka', query: 'kafka' }],
    ['https://ann:pw@www.blog.example/private/k3y9Z/feed.xml?token=t', { kind: 'feed', name: 'blog.example-private' }],
  ])('takes %s for %j', async (target, entry) => {
    expect(await workOut({ target })).toMatchObject(entry);
  });

  it('names a command after its script, and not its secrets', async () => {
    const target = 'KEY="a b" python3 tools/leads.py --token t';
    expect(await workOut({ target, kind: 'command' })).toMatchObject({ name: 'leads.py', command: target });
  });

  it('finds the feed of a page, keeps the comments of the config, and scans it without a restart', async () => {
    const page = { body: '<link rel="alternate" type="application/feed+json" href="/posts">' };
    const { url } = await serveOnLoopback(({ path }) => (path === '/posts' ? feedOf([item(1)]) : page));
    const config = join(scratch(), 'sluice.yaml');
    writeFileSync(config, '# Ours.\r\nsources:\r\n  # None yet.\r\n');
    const sluice = await open({ config });
    await sluice.addSource({ target: url, name: 'blog', cooldownHours: 2 });
    expect(readFileSync(config, 'utf8')).toBe(
      `# Ours.\nsources:\n  # None yet.\n  - name: blog\n    kind: feed\n    url: ${url}/posts\n    cooldownHours: 2\n`,
    );
    expect((await sluice.scan()).signals.queued).toBe(1);
    await expect(sluice.addSource({ target: url })).rejects.toThrow('already listed, as blog');
  });
});
