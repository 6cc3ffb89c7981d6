import { expect, it } from 'vitest';
import { freshKafka, hasKafka } from '../support/kafka.js';
import { serveOnLoopback } from '../support/loopback.js';
import { distinct } from '../support/made-up.js';
import { open } from '../support/sluice.js';

it.skipIf(!hasKafka)(
  'scans, judges and curates sources that lie in different partitions',
  async () => {
    const { brokers, prefix } = await freshKafka();
    const { url } = await serveOnLoopback(({ path }) => ({
      body: {
        version: 'https://jsonfeed.org/version/1.1',
        title: 'Made up',
        items: [{ id: '1', ...distinct(path.slice(1)) }],
      },
    }));
    const names = ['a', 'b', 'c', 'd', 'e', 'f'];
    const sources = names.map((name) => ({ name, kind: 'feed', url: `${url}/${name}` }));
    const sluice = await open({ kafka: { brokers, prefix }, config: { sources } });

    expect(await sluice.scan()).toMatchObject({ sources: { admitted: 6 }, signals: { queued: 6 } });
    expect(await sluice.sources()).toMatchObject(names.map((source) => ({ source, cycles: 1, score: 1 })));
    for (const name of names) {
      expect(await sluice.mayScan(name)).toMatchObject({ gate: 'rate-limit' });
      expect(await sluice.pinSource(name)).toMatchObject({ isPinned: true });
    }
  },
  180_000,
);
