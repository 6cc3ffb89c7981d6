import { expect, it } from 'vitest';
import { archiveOf, background, crowd, NOW, times } from '../support/archive.js';
import { freshKafka, hasKafka } from '../support/kafka.js';
import { exported, open } from '../support/sluice.js';
import { listed, mapperLlm } from '../support/source-map.js';

it.runIf(hasKafka)('builds a map on Kafka, whose sources join the manifest', { timeout: 180_000 }, async () => {
  const { brokers, prefix } = await freshKafka();
  const names = times(30, (index) => `acme/widget${index}`);
  const archive = archiveOf(
    background(),
    names.flatMap((name) => crowd(name, 12, 4)),
  );
  const llm = await mapperLlm();
  const config = { icp: 'support teams', llm: llm.config, map: { archive } };
  const sluice = await open({ kafka: { brokers, prefix }, org: 'acme', now: () => NOW, config });

  const build = await sluice.buildMap({ candidates: listed(...names, 'acme/awesome-widgets') });
  expect([build.status, build.adds.toSorted(), llm.calls.length]).toEqual(['done', names.toSorted(), 3]);
  expect(await exported(sluice, 'ranked')).toHaveLength(30);
  expect(await sluice.reviewMap(['acme/widget0'], 'reject')).toMatchObject({
    isApplied: true,
    removed: ['acme/widget0'],
  });
  const mapped = new Map((await exported(sluice, 'source-health')).map(({ source, isMapped }) => [source, isMapped]));
  expect([...mapped.values()].filter(Boolean)).toHaveLength(29);
});
