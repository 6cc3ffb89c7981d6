import { expect, test } from 'vitest';
import { commandLine } from '../support/cli.js';
import { llmError, scoring, startFakeLlm } from '../support/fake-llm.js';
import { manyDistinct } from '../support/made-up.js';

test('says why cards are unanalysed, catches up, and shows what was spent, saved and delivered', async () => {
  let isEmpty = true;
  const llm = await startFakeLlm((call) => (isEmpty ? llmError(402) : scoring(() => 0.5)(call)));
  const { run, file } = commandLine();
  const prices = { 'fake-model': { input: 100, output: 600 } };
  const deliveries = [{ type: 'digest', dailyLimit: 3 }, { type: 'slack' }];
  file('sluice.yaml', JSON.stringify({ icp: 'Bakers', llm: { ...llm.config, prices }, deliveries }));
  const signals = manyDistinct(10, 'a');

  expect(await run('run', file('in.jsonl', [...signals, ...signals, ...signals]))).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('Queued unanalysed: 10'),
    stderr: expect.stringContaining('quota is used up'),
  });
  expect(await run('analyze')).toMatchObject({ status: 1, stdout: expect.stringMatching(/10: .*quota/) });
  isEmpty = false;
  expect(await run('analyze')).toMatchObject({
    status: 0,
    stdout: 'Analysed 10 cards in 1 call: 500 tokens, $0.10.\n',
  });
  const { stdout } = await run('stats');
  expect(stdout).toMatch(/Spent +10 +3 +500 +\$0\.10/);
  expect(stdout).toMatch(/by ingest-dedup +20 .* 1,000 +\$0\.20/);
  expect(await run('deliver')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/digest +3 of 3 +7 +ok\nslack +0 of 20 +10 +SLACK_WEBHOOK_URL is not set/),
  });
});
