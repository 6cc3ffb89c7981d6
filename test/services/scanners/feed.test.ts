import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { feedItems } from '../../../src/services/scanners/feed-items.js';
import { serveOnLoopback } from '../../support/loopback.js';
import { daysAgo, hasRecordings, NOW, RECORDED, scanner } from './scanning.js';

const rss = (...items: string[]) =>
  `<rss version="2.0"><channel><title>Made up</title>${items.map((item) => `<item>${item}</item>`).join('')}</channel></rss>`;
const atom = (entry: string) =>
  `<feed xmlns="http://www.w3.org/2005/Atom" xml:base="/blog/"><id>made-up</id><entry>${entry}</entry></feed>`;
const post = (name: string, days = 1) =>
  `<title>${name}</title><link>https://blog.example/${name}</link><guid>same</guid><pubDate>${daysAgo(days)}</pubDate>`;

async function feedScanner(served, more = {}) {
  const server = await serveOnLoopback(typeof served === 'function' ? served : () => served);
  return Object.assign(scanner({ kind: 'feed', url: `${server.url}/feed`, ...more }), { server });
}

describe('an entry', () => {
  it.each([
    [rss('<title>Vec&lt;T&gt; isn&amp;#8217;t slow</title>'), { title: 'Vec<T> isn’t slow', url: null }],
    [rss('<title>A</title><link>/a</link>'), { url: 'https://site.example/a' }],
    [rss('<title>A</title><link>#a</link>'), { url: 'https://site.example/feed#a' }],
    [rss('<title>A</title><link>mailto:a@site.example</link>'), { url: null }],
    [rss('<title>A</title><guid>https://site.example/a</guid>'), { url: 'https://site.example/a' }],
    [rss('<description><![CDATA[<p>One</p><p>t<b>wo</b><script>x</script></p>]]></description>'), { title: 'One two' }],
    [rss('<title>A</title><pubDate>Tue, 24 Mar 2026 04:00:00 EST</pubDate>'), { publishedAt: NOW }],
    [rss('<title>A</title><pubDate>2026-03-24 09:00:00</pubDate>'), { publishedAt: NOW }],
    [rss('<title>A</title><pubDate>last week</pubDate>'), { publishedAt: null }],
    [
      atom('<title type="html">&lt;em&gt;A&lt;/em&gt; &amp;amp; B</title><link rel="edit" href="e"/><link href="a"/>'),
      { title: 'A & B', url: 'https://site.example/blog/a' },
    ],
    [
      JSON.stringify({
        version: 'https://jsonfeed.org/version/1.1',
        title: 'Made up',
        items: [
          { id: '1', url: 'https://site.example/a', title: 'A', content_html: '<p>B</p>', authors: [{ name: 'C' }] },
        ],
      }),
      { url: 'https://site.example/a', title: 'A', content: 'B', actor: 'C' },
    ],
  ])('in %s is read as %j', (text, item) => {
    expect(feedItems(text, 'https://site.example/feed?token=secret')).toMatchObject([item]);
  });

  it('is read however deep its markup or long its date', () => {
    const description = `<description><![CDATA[${'<div>'.repeat(1_000_000)}Deep]]></description>`;
    const text = rss(`${description}<pubDate>${'2020 '.repeat(500_000)}</pubDate>`);
    expect(feedItems(text, 'https://site.example/feed')).toMatchObject([{ title: 'Deep', publishedAt: null }]);
  });

  it('is known by its title when other entries share its link', () => {
    const text = rss(...['One', 'Two'].map((title) => `<title>${title}</title><link>https://site.example/</link>`));
    expect(feedItems(text, 'https://site.example/feed')).toMatchObject([{ url: null }, { url: null }]);
  });
});

describe('a scan', () => {
  it('looks back seven days, ignores guids, and later gives only what is new', async () => {
    const posts = [post('b', 1), post('a', 6), post('old', 8)];
    const scan = await feedScanner(() => ({ body: rss(...posts) }));
    expect((await scan()).signals).toMatchObject([{ title: 'a', contentHash: null }, { title: 'b' }]);
    posts.push(post('backdated', 3));
    expect((await scan()).titles).toEqual(['backdated']);
  });

  it('sends its ETag back, and takes a 304 as nothing new', async () => {
    const scan = await feedScanner(({ headers }) =>
      headers['if-none-match'] === '"1"' ? { status: 304 } : { body: rss(post('a')), headers: { etag: '"1"' } },
    );
    await scan();
    expect(await scan()).toMatchObject({ isFailed: false, found: [] });
    expect(scan.server.received[1].headers['if-none-match']).toBe('"1"');
  });

  it.each([
    ['a byte order mark', Buffer.from(`\uFEFF${rss('<title>“é”</title>')}`)],
    [
      'windows-1252',
      Buffer.from(`<?xml version="1.0" encoding="windows-1252"?>${rss('<title>\x93\xe9\x94</title>')}`, 'latin1'),
    ],
  ])('reads a feed with %s', async (_, body) => {
    expect((await (await feedScanner({ body }))()).titles).toEqual(['“é”']);
  });

  it.each([
    [{ body: '<html><body>Sign in</body></html>' }, { reason: 'its reply is not a whole RSS, Atom or JSON feed' }],
    [{ body: rss(post('a')).slice(0, -30) }, { reason: 'its reply is not a whole RSS, Atom or JSON feed' }],
    [{ status: 500 }, { reason: expect.stringMatching(/answered 500$/), notBefore: null }],
    [{ status: 429, headers: { 'retry-after': '120' } }, { notBefore: NOW + 120_000 }],
  ])('fails on %j', async (served, outcome) => {
    expect(await (await feedScanner(served))()).toMatchObject({ isFailed: true, cursor: null, ...outcome });
  });
});

it.skipIf(!hasRecordings)('reads every entry of the recorded feeds', async () => {
  let entries = 0;
  for (const name of readdirSync(join(RECORDED, 'feeds'))) {
    const body = readFileSync(join(RECORDED, 'feeds', name));
    const { signals, found } = await (await feedScanner({ body }, { lookbackDays: 20_000 }))();
    expect(signals, name).toHaveLength(body.toString('latin1').match(/<(?:item|entry)[\s>]/g).length);
    expect(found, name).toHaveLength(signals.length);
    for (const { title, content } of signals)
      expect(`${title} ${content}`, name).not.toMatch(/\uFFFD|Ã[£§©¤]|<\/?p>|&amp;|^null/);
    entries += signals.length;
  }
  expect(entries).toBe(52);
});
