import axe from 'axe-core';
import type { Page } from 'playwright-core';
import { describe, expect, test } from 'vitest';
import { visit } from '../support/browser.js';
import { chromiumPath } from '../support/chromium.js';
import { commandLine } from '../support/cli.js';
import { serveOnLoopback } from '../support/loopback.js';
import { posts, serve, until } from '../support/service.js';
import { heldMapConfig } from '../support/source-map.js';

const TOKEN = 'made-up-token-0123456789';

/** What axe finds, and whether anything is wider than the screen. */
async function faultsOn(page: Page) {
  if (!(await page.evaluate('window.axe !== undefined'))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate('axe.run({ resultTypes: ["violations"] })');
  const faults = violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
  const isWide = await page.evaluate(
    '[...document.querySelectorAll("html, main")].some((box) => box.scrollWidth > box.clientWidth)',
  );
  return isWide ? [...faults, 'it scrolls sideways'] : faults;
}

describe.skipIf(!chromiumPath)('the pages', () => {
  test('say what to do when empty, and pass an accessibility audit in light, and in dark on a phone', async () => {
    const server = await serve();
    const page = await visit(server.url);
    const pages = [
      { place: 'board', empty: 'No cards yet', full: '2 sightings' },
      { place: 'funnel', empty: 'Nothing came in', full: 'Birch' },
      { place: 'sources', empty: 'No sources yet', full: 'To be pruned' },
      { place: 'kills', empty: 'Nothing is blocked', full: 'not ours' },
      { place: 'why?name=blog', empty: 'Never seen', full: 'Dropped by' },
    ];
    async function show(place: string, text: string) {
      await page.goto(`${server.url}/#/${place}`);
      await page.getByText(text).first().waitFor();
    }
    for (const { place, empty } of pages) await show(place, empty);

    const [alder, birch, long] = posts('Alder', 'Birch', 'Long'.repeat(60));
    await server.feed(
      alder,
      birch,
      long,
      { ...alder, source: 'forum' },
      { type: 'source-score', source: 'stale', score: 0.01 },
    );
    await server.feed({ subject: birch.url, decision: 'KILL', reason: 'not ours' }, birch);
    for (const [colorScheme, width] of [
      ['light', 1280],
      ['dark', 360],
    ] as const) {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize({ width, height: 800 });
      for (const { place, full } of pages) {
        await show(place, full);
        expect(await faultsOn(page), `${place} in ${colorScheme}`).toEqual([]);
      }
    }
    await page.keyboard.press('?');
    await page.getByRole('dialog').getByText('Dismiss with a reason').waitFor();
    expect(await faultsOn(page)).toEqual([]);
  });

  test('revive a source, lift a kill, readmit a merged signal and switch orgs', async () => {
    const server = await serve();
    const story = { source: 'blog', url: 'https://blog.example/a', title: 'Walnut cabinets gain brass hinges' };
    const copy = { ...story, source: 'forum', url: 'https://forum.example/b' };
    await server.feed(
      story,
      { type: 'source-score', source: 'stale', score: 0.01 },
      { ...posts('Theirs')[0], org: 'acme' },
    );
    await server.feed(copy, { subject: 'acme/widget', decision: 'KILL' });
    const page = await visit(`${server.url}/#/sources`);
    await page.getByRole('button', { name: 'Revive' }).click();
    await page.getByRole('row', { name: /stale.*Active/ }).waitFor();

    await page.getByRole('link', { name: 'Kills' }).click();
    await page.getByRole('button', { name: 'Undo' }).click();
    await page.getByText('Nothing is blocked').waitFor();

    await page.getByRole('link', { name: 'Why' }).click();
    await page.getByLabel('What to explain').fill(copy.url);
    await page.keyboard.press('Enter');
    await page.getByRole('button', { name: 'Readmit' }).click();
    await until(async () => expect((await server.get('/api/board')).total).toBe(2));

    await page.getByRole('link', { name: 'Board' }).click();
    await page.getByLabel('Org').selectOption('acme');
    await page.locator('.row').getByText('Theirs', { exact: true }).waitFor();
    expect(await page.locator('.row').count()).toBe(1);
  });

  test('build a map after showing its cost, follow it, and accept a repo from review', async () => {
    const cli = commandLine();
    const { text, release, candidates } = await heldMapConfig();
    cli.file('sluice.yaml', text);
    const server = await serve(cli);
    const page = await visit(`${server.url}/#/map`, { viewport: { width: 360, height: 800 } });
    await page.getByText('No map yet').waitFor();
    await page.getByRole('button', { name: 'New build' }).click();
    await page.getByLabel('Repos to judge').fill(candidates.map(({ repo }) => repo).join(', '));
    await page.keyboard.press('Enter');
    await page.getByText('Up to 3 candidates').waitFor();
    expect((await server.get('/api/map/builds')).builds).toEqual([]);
    await page.getByRole('button', { name: 'Build', exact: true }).click();
    await page.locator('[aria-current=step]').getByText('Rank').waitFor();
    release();

    await page.getByRole('heading', { name: 'support-teams' }).waitFor();
    await page.getByRole('link', { name: 'To review 1' }).click();
    await page.getByRole('link', { name: 'acme/tiny', exact: true }).waitFor();
    expect(await faultsOn(page)).toEqual([]);
    await page.getByRole('button', { name: 'Accept' }).click();
    await page.getByRole('link', { name: 'By niche 2' }).waitFor();
    expect((await server.get('/api/map')).active).toEqual(['acme/desk', 'acme/tiny']);
  });

  test('ask for the token, which reaches no URL and no log', async () => {
    const server = await serve(commandLine({ SLUICE_TOKEN: TOKEN }));
    const page = await visit(server.url);
    const urls: string[] = [];
    page.on('request', (request) => urls.push(request.url()));
    await page.getByLabel('Token').fill('wrong');
    await page.keyboard.press('Enter');
    await page.getByText('That token was refused').waitFor();
    await page.getByLabel('Token').fill(TOKEN);
    await page.keyboard.press('Enter');
    await page.getByText('No cards yet').waitFor();
    await server.call('/api/events', posts('Alder'), { authorization: `Bearer ${TOKEN}` });
    await page.locator('.row').waitFor();
    expect(urls.join() + server.output.stderr + server.output.stdout).not.toContain(TOKEN);
  });

  test("of another site can neither post to the server nor read it through the user's browser", async () => {
    const server = await serve();
    const other = await serveOnLoopback(() => ({ body: 'Another site' }));
    const page = await visit(other.url, {}, server.url);
    const outcome = await page.evaluate(
      async ([url, body]) => {
        await fetch(`${url}/api/events`, { method: 'POST', mode: 'no-cors', body }).catch(() => {});
        return fetch(`${url}/api/board`).then(
          () => 'read',
          () => 'blocked',
        );
      },
      [server.url, JSON.stringify(posts('Planted'))],
    );
    expect(outcome).toBe('blocked');
    await until(() => expect(server.output.stderr).toContain('"route":"/api/events","status":403'));
    expect((await server.get('/api/stats')).signals.in).toBe(0);
  });
});
