import { expect, it } from 'vitest';
import { serveOnLoopback } from '../../support/loopback.js';
import { NOW, scanner } from './scanning.js';

const story = (id: number, more = {}) => ({
  objectID: String(id),
  title: `Story ${id}`,
  url: `https://news.example/${id}`,
  points: 50,
  created_at_i: NOW / 1000 - 60,
  ...more,
});
const queryOf = ({ path }) => Object.fromEntries(new URL(path, 'http://host').searchParams);

it('reads the front page, and links a story with no URL to its discussion', async () => {
  const hits = [story(1), story(2, { url: null, story_text: '<p>Why &amp; how?</p>' })];
  const server = await serveOnLoopback(() => ({ body: { hits, nbPages: 1 } }));
  expect((await scanner({ kind: 'hacker-news', baseUrl: server.url })()).signals).toMatchObject([
    { url: 'https://news.example/1', publishedAt: NOW - 60_000 },
    { url: 'https://news.ycombinator.com/item?id=2', content: 'Why & how?' },
  ]);
  expect(queryOf(server.received[0])).toMatchObject({
    tags: 'front_page',
    numericFilters: `created_at_i>${NOW / 1000 - 7 * 86_400}`,
  });
});

it('pages through a search, and gives a story once, when it has enough points', async () => {
  const pages = [[story(1)], [story(2, { points: 3 })]];
  const server = await serveOnLoopback((request) => ({ body: { hits: pages[queryOf(request).page], nbPages: 2 } }));
  const scan = scanner({ kind: 'hacker-news', baseUrl: server.url, query: 'kafka', minPoints: 10 });
  expect((await scan()).titles).toEqual(['Story 1']);
  pages[1] = [story(2)];
  expect((await scan()).titles).toEqual(['Story 2']);
});

it('fails on a reply of another shape', async () => {
  const { url } = await serveOnLoopback(() => ({ body: '<html>' }));
  expect(await scanner({ kind: 'hacker-news', baseUrl: url })()).toMatchObject({ isFailed: true });
});
