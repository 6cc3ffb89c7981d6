import { expect, test } from 'vitest';
import { scoring, startFakeLlm } from '../support/fake-llm.js';
import { startFakePaperclip } from '../support/fake-paperclip.js';
import { freshKafka, hasKafka } from '../support/kafka.js';
import { manyDistinct, nameIn } from '../support/made-up.js';
import { allCards, open } from '../support/sluice.js';

test.skipIf(!hasKafka)(
  'on Kafka, the largest signals are analysed, and the best is delivered and decided',
  { timeout: 180_000 },
  async () => {
    const { brokers, prefix } = await freshKafka();
    const llm = await startFakeLlm(scoring(({ title }) => (nameIn(title) === 'a7' ? 0.9 : 0.2)));
    const paperclip = await startFakePaperclip();
    const config = { icp: 'Bakers', llm: llm.config, deliveries: [{ ...paperclip.config, dailyLimit: 1 }] };
    const sluice = await open({ kafka: { brokers, prefix }, config, env: paperclip.env });
    const events = manyDistinct(10, 'a', (index) => ({ url: `https://example.com/${index}/${'x'.repeat(200_000)}` }));
    expect((await sluice.run({ events })).llm.analysed).toBe(10);
    expect(paperclip.issues.map(({ title }) => nameIn(title))).toEqual(['a7']);

    paperclip.review('a7', 'done');
    await sluice.deliver();
    expect((await allCards(sluice))[0].status).toBe('approved');
  },
);
