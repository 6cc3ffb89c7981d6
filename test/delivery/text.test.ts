import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { addToDigest } from '../../src/services/deliveries/digest.js';
import { asMarkdown } from '../../src/services/deliveries/text.js';
import { serveOnLoopback } from '../support/loopback.js';
import { scored } from '../support/made-up.js';
import { open, scratch } from '../support/sluice.js';

const odd = scored('odd', 0.5, {
  title: '<!channel> @here\n# [click](https://example.org) <img src=x> & *more*',
  url: 'https://example.com/a_(b)>c',
});

test('Slack gets several cards to a message, as text', async () => {
  const slack = await serveOnLoopback(() => ({ body: 'ok' }));
  const sluice = await open({ config: { deliveries: [{ type: 'slack', url: slack.url }] } });
  await sluice.run({ events: [odd, scored('best', 0.9)] });
  expect(slack.received).toHaveLength(1);
  const { text, mrkdwn } = JSON.parse(slack.received[0].text);
  expect(mrkdwn).toBe(false);
  expect(text).toMatch(
    /^best .*\nA brief of best.\nICP 0.90 · go · from blog · card \w{16}\nhttps:\/\/example.com\/best\n\n/,
  );
  expect(text).toContain('&lt;!channel&gt; @\u200bhere # [click]');
  expect(text).not.toMatch(/[<>]/);
});

test("the digest grows through the day, keeps a reader's notes, and shows text as text", async () => {
  const folder = scratch();
  const now = () => Date.parse('2026-06-01T09:00:00Z');
  const sluice = await open({ config: { deliveries: [{ type: 'digest', folder }] }, now });
  const file = join(folder, '2026-06-01.md');
  await sluice.run({ events: [odd] });
  appendFileSync(file, 'My note.\n');
  await sluice.run({ events: [scored('later', 0.9)] });
  const lines = readFileSync(file, 'utf8').split('\n');
  expect(lines.filter((line) => /^(#|My)/.test(line))).toEqual([
    '# Sluice digest, 2026-06-01',
    '## [\\<!channel\\> @\u200bhere \\# \\[click\\](https://example.org) \\<img src=x\\> \\& \\*more\\*](<https://example.com/a_(b)%3Ec>)',
    'My note.',
    expect.stringMatching(/^## \[later/),
  ]);
});

test('a repeated write adds nothing to the digest', async () => {
  const configFolder = scratch();
  const config = { type: 'digest' as const, name: 'digest', minScore: 0, dailyLimit: 1, folder: 'out' };
  const item = { id: 'a', key: 'k', title: 'Once', url: null, score: null, summary: null, facts: '', card: null };
  const means = { configFolder, env: {}, stop: new AbortController().signal };
  await addToDigest(config, [item], 'day', means);
  await addToDigest(config, [item], 'day', means);
  expect(readFileSync(join(configFolder, 'out/day.md'), 'utf8').match(/Once/g)).toHaveLength(1);
});

test.each([
  ['- a list', '\\- a list'],
  ['1. a list', '1\\. a list'],
  ['![x](y) `z`', '!\\[x\\](y) \\`z\\`'],
  ['me@example.com', 'me@example.com'],
])('escapes %s for Markdown', (text, escaped) => {
  expect(asMarkdown(text)).toBe(escaped);
});
