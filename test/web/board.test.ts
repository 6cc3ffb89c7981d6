import type { Page } from 'playwright-core';
import { describe, expect, test } from 'vitest';
import { visit } from '../support/browser.js';
import { chromiumPath } from '../support/chromium.js';
import { posts, serve, until } from '../support/service.js';

const titlesOn = (page: Page) => page.locator('.row strong').allTextContents();
const shows = (page: Page, ...titles: string[]) => until(async () => expect(await titlesOn(page)).toEqual(titles));
const currentOn = (page: Page) => page.locator('.detail h2').textContent();

async function press(page: Page, ...keys: string[]) {
  for (const key of keys) await page.keyboard.press(key);
}

async function boardOf(events: object[], options = {}) {
  const server = await serve();
  await server.feed(...events);
  const page = await visit(server.url, options);
  await page.locator('.row').first().waitFor();
  const statuses = async () =>
    Object.fromEntries((await server.get('/api/board?all=true')).cards.map((card) => [card.title, card.status]));
  const holds = (expected: object) => until(async () => expect(await statuses()).toMatchObject(expected));
  return { server, page, holds };
}

describe.skipIf(!chromiumPath)('the board', () => {
  test('a card killed by keyboard has its next signal blocked, and the funnel leads to why', async () => {
    const signals = posts('Alder', 'Birch', 'Cedar');
    const { server, page } = await boardOf(signals);
    await press(page, 'j', 'x');
    await page.keyboard.type('dead and buried');
    await press(page, 'Tab');
    await page.keyboard.type('rust, wasm');
    await press(page, 'Enter');
    await page.getByText('Killed “Birch”. Blocked until').waitFor();
    await shows(page, 'Alder', 'Cedar');
    expect(await currentOn(page)).toBe('Cedar');
    expect((await server.get('/api/board?statuses=killed')).cards[0].decisions).toMatchObject([
      { decision: 'KILL', reason: 'dead and buried', techStackTags: ['rust', 'wasm'], origin: 'web' },
    ]);

    await server.feed({ source: 'forum', url: `${signals[1].url}?utm_source=forum`, title: 'Birch returns' });
    await press(page, '2');
    await page.getByRole('link', { name: 'kill-list' }).click();
    await page.getByRole('link', { name: 'Birch returns' }).click();
    await page.getByText('by the KILL of').waitFor();
    expect(await page.locator('.history li').first().textContent()).toMatch(
      /Dropped by kill-list.*Birch returns from forum.*KILL: dead and buried.*Blocked until/,
    );
    await press(page, '1');
    await shows(page, 'Alder', 'Cedar');
    expect(await currentOn(page)).toBe('Cedar');
  });

  test('HTML stays text on every page, and only http(s) links are links', async () => {
    const html = '<img src=x onerror="document.title=1"><script>document.title=1</script><b>bold</b>';
    const analysis = { brief: html, techStackTags: [html], icpScore: 1 };
    const signal = {
      source: html,
      url: 'https://blog.example/"><i>',
      title: html,
      content: html,
      [html]: html,
      analysis,
    };
    const { server, page } = await boardOf([signal]);
    expect(await titlesOn(page)).toEqual([html]);
    expect(await page.locator('.address a').getAttribute('href')).toBe(signal.url);
    await server.feed({ subject: signal.url, decision: 'KILL', reason: html });
    for (const place of [
      'board?show=all',
      'funnel',
      'sources',
      'kills',
      `why?name=${encodeURIComponent(signal.url)}`,
    ]) {
      await page.goto(`${server.url}/#/${place}`);
      await page.locator('main').getByText(html).first().waitFor();
      expect(await page.locator('main :is(img, script, b)').count()).toBe(0);
    }

    // Intake refuses such a link, so the answer is altered on its way.
    await page.route('**/api/board?*', async (route) =>
      route.fulfill({
        body: (await (await route.fetch()).text()).replaceAll('https://blog.example', 'javascript:1//'),
      }),
    );
    await page.goto(`${server.url}/#/board?show=killed`);
    await page.locator('.address').getByText('javascript:1').waitFor();
    expect(await page.locator('a[href^=javascript]').count()).toBe(0);
  });

  test("one undo takes back a whole bulk decision, and leaves a colleague's later decision alone", async () => {
    const repo = { source: 'github', url: 'https://github.com/acme/widget', title: 'Repo', analysis: { icpScore: 1 } };
    const issue = { ...repo, url: `${repo.url}/issues/1`, title: 'Issue', analysis: { icpScore: 0.99 } };
    const signals = posts('Alder', 'Birch');
    const { server, page, holds } = await boardOf([repo, issue, ...signals]);
    await press(page, 's', 'j', 's', 'j', 's', 'x', 'Enter');
    await page.getByText('Killed 3 cards').waitFor();
    await press(page, 'a', 'Enter');
    await page.getByText('All caught up').waitFor();
    await holds({ Repo: 'killed', Issue: 'killed', Alder: 'killed', Birch: 'approved' });

    await server.feed({ subject: signals[0].url, decision: 'SHIP' });
    await press(page, 'u', 'u');
    await page.getByText('Left alone: 1 card').waitFor();
    await shows(page, 'Repo', 'Issue', 'Birch');
    await holds({ Repo: 'pending', Issue: 'pending', Alder: 'approved', Birch: 'pending' });
  });

  test('live updates move no card until the user asks', async () => {
    const signals = posts('Alder', 'Birch', 'Cedar');
    const { server, page } = await boardOf(signals);
    await press(page, 'j');
    const before = await page.locator('.row.current').boundingBox();
    await server.feed(
      { ...posts('Best')[0], analysis: { icpScore: 1 } },
      { ...posts('Worst')[0], analysis: { icpScore: 0.1 } },
      { subject: signals[0].url, decision: 'DISMISS' },
    );
    await page.getByRole('button', { name: 'Show 1 new' }).waitFor();
    await page.locator('.row').getByText('Dismissed').waitFor();
    await shows(page, 'Alder', 'Birch', 'Cedar', 'Worst');
    expect(await page.locator('.row.current').boundingBox()).toEqual(before);
    expect(await currentOn(page)).toBe('Birch');
    await press(page, 'n');
    await shows(page, 'Best', 'Birch', 'Cedar', 'Worst');
  });

  test('quick keys decide each card once, a held key only one, and typing none', async () => {
    const titles = Array.from({ length: 70 }, (_, index) => `Post${index}`);
    const { server, page } = await boardOf(posts(...titles));
    await press(page, 'd', 'd', 'j', 'd');
    for (let repeat = 0; repeat < 4; repeat++) await page.keyboard.down('d');
    await page.keyboard.up('d');
    await page.getByText('66 cards').waitFor();
    const { cards } = await server.get('/api/board?statuses=dismissed');
    expect(cards.map(({ title }) => title)).toEqual(['Post0', 'Post1', 'Post3', 'Post4']);

    await page.getByRole('button', { name: 'Show more' }).click();
    await shows(page, 'Post2', ...titles.slice(5));
    await press(page, '/');
    await page.keyboard.type('about post69');
    await shows(page, 'Post69');
    expect((await server.get('/api/board')).total).toBe(66);
    await press(page, 'Enter', 'd');
    await page.getByText('Dismissed “Post69”').waitFor();
  });

  test('on a phone, a card is decided by touch, and comes back if the server is away', async () => {
    const { server, page, holds } = await boardOf(posts('Alder', 'Birch'), {
      viewport: { width: 360, height: 700 },
      hasTouch: true,
    });
    await page.getByRole('button', { name: 'Birch' }).tap();
    await page.getByRole('button', { name: 'Dismiss' }).tap();
    await holds({ Alder: 'pending', Birch: 'dismissed' });

    server.child.kill('SIGTERM');
    expect((await server.ended).status).toBe(0);
    await page.getByRole('button', { name: 'Dismiss' }).tap();
    await page.getByText('Not confirmed: the server does not answer').waitFor();
    await page.getByText('Reconnecting').waitFor();
    await shows(page, 'Alder');
  });
});
