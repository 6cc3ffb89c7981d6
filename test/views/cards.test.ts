import { expect, test } from 'vitest';
import { allCards, hour, open } from '../support/sluice.js';

test('any page of the board is that slice of the whole order', async () => {
  const sluice = await open();
  const signalOf = (index: number) => ({
    source: 'blog',
    url: `https://blog.example/${index}`,
    at: hour(index % 5),
    analysis: { icpScore: ((index * 7) % 10) / 10 },
  });
  await sluice.run({ events: Array.from({ length: 90 }, (_, index) => signalOf(index)) });
  const all = await allCards(sluice);
  expect(all).toHaveLength(90);
  for (const [offset, limit] of [
    [0, 1],
    [0, 7],
    [11, 5],
    [85, 25],
    [0, 0],
  ])
    expect(await sluice.board({ offset, limit })).toEqual({ total: 90, cards: all.slice(offset, offset + limit) });
});

test('search finds words of any script, in any case', async () => {
  const sluice = await open();
  const titles = ['Überall Größe', 'Потоки данных', '数据流处理', 'Ã plain one'];
  await sluice.run({ events: titles.map((title) => ({ source: 'blog', title })) });
  const found = async (search: string) => (await sluice.board({ search })).cards.map(({ title }) => title);
  for (const [index, search] of ['größe ÜBER', 'ПОТОКИ', '流处', 'ã'].entries())
    expect(await found(search)).toEqual([titles[index]]);
});

test('a card keeps sightings, and a span its verdicts, in whatever pages and order of time they lie', async () => {
  const sluice = await open();
  const filler = (hours: number) =>
    Array.from({ length: 1100 }, (_, index) => ({
      source: 'blog',
      url: `https://blog.example/${hours}/${index}`,
      at: hour(hours),
    }));
  const sighting = (source: string, hours: number) => ({ source, url: 'https://thing.example', at: hour(hours) });
  const events = [sighting('one', 1000), ...filler(999.5), ...filler(1), sighting('two', 0), ...filler(2)];
  await sluice.run({ events });
  await sluice.run({ events: [sighting('three', 500)] });

  const { total, cards } = await sluice.board({ limit: 1 });
  expect(total).toBe(1101);
  expect(cards[0].sightings.map(({ source }) => source)).toEqual(['two', 'three', 'one']);
  expect(
    (await sluice.stats({ sinceMs: Date.parse(hour(999.25)), untilMs: Date.parse(hour(999.75)) })).signals.in,
  ).toBe(1100);
});
