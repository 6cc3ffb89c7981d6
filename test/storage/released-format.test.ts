import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { FORMAT_VERSION } from '../../src/runtime/stamp.js';
import { allCards, open, scratch } from '../support/sluice.js';

// Each folder holds a log as one release stored a made-up history, and what that release said of it. None is ever changed.
const FIXTURES = join(import.meta.dirname, '../fixtures');
const FORMATS = readdirSync(FIXTURES).filter((name) => name.startsWith('format-'));

it('has a stored log of the current format', () => {
  expect(FORMATS).toContain(`format-${FORMAT_VERSION}`);
});

it.each(FORMATS)('opens a log of %s whole, with its cards, decisions and gate memory', async (format) => {
  const textOf = (name: string) => readFileSync(join(FIXTURES, format, name), 'utf8').trim();
  const data = scratch();
  execFileSync('tar', ['-xzf', join(FIXTURES, format, 'data.tar.gz'), '-C', data]);
  const sluice = await open({ data });

  const cards = textOf('cards.jsonl')
    .split('\n')
    .map((line) => JSON.parse(line));
  const stats = JSON.parse(textOf('stats.json'));
  expect(cards.some(({ status }) => status === 'killed')).toBe(true);
  expect(await allCards(sluice)).toMatchObject(cards);
  expect(await sluice.stats()).toMatchObject(stats);

  const again = await sluice.run({ files: [join(FIXTURES, format, 'signals.jsonl')] });
  expect(again).toMatchObject({ signals: { in: stats.signals.in, queued: 0 }, rejected: 0 });
  expect(again.signals.dropped['ingest-dedup']).toBeGreaterThan(stats.signals.queued);

  const { title, at, id } = cards.find(({ status }) => status === 'pending');
  await sluice.run({ events: [{ source: 'elsewhere', url: 'https://elsewhere.example/copy', title, at }] });
  expect((await sluice.why('https://elsewhere.example/copy')).card?.id).toBe(id);
  expect((await sluice.verify()).difference).toBeNull();
});
