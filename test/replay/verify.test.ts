import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { connect } from '../../src/app/connect.js';
import { connectionOf } from '../../src/app/options.js';
import { silentLogger } from '../../src/runtime/logger.js';
import { Partitioner } from '../../src/runtime/partitioner.js';
import { readTopic } from '../../src/runtime/read-topic.js';
import { Outbox } from '../../src/runtime/wire/outbox.js';
import { verdicts } from '../../topology/topics.js';
import { decision, signal } from '../signals/histories.js';
import { commandLine } from '../support/cli.js';
import { scoring, startFakeLlm } from '../support/fake-llm.js';
import { Deployment } from '../support/kafka/deployment.js';
import { freshKafka, hasKafka } from '../support/kafka.js';
import { distinct } from '../support/made-up.js';
import { hour, open, scratch } from '../support/sluice.js';
import { flowIn, request } from './support.js';

async function rawLog(options) {
  const connected = await connect(connectionOf(options), silentLogger);
  onTestFinished(() => connected.log.close());
  return connected;
}

/** Appends a changed copy of the first verdict that fits, as if the stage had reached it. */
async function plant(connected, fits, changes) {
  for await (const page of readTopic(connected, verdicts)) {
    const found = page.find(({ event }) => fits(event));
    if (!found) continue;
    const outbox = new Outbox(connected.wire, new Partitioner(connected.log.partitions), found.partition);
    outbox.add(verdicts, { ...found.event, ...changes });
    await connected.log.append(outbox.take());
    return found.partition;
  }
  throw new Error('no verdict fits');
}

describe('--verify', () => {
  it('shows both sides of the first verdict that differs, and exits 1', async () => {
    const { folder, run, file } = commandLine();
    await run('run', file('1.jsonl', [distinct('first')]));
    expect(await run('replay', '--verify')).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('the same 1 verdict,'),
    });

    await plant(await rawLog({ data: join(folder, '.sluice') }), () => true, { outcome: 'dropped', gate: 'seen' });
    const alone = await run('replay', '--verify', '--json');
    expect(JSON.parse(alone.stdout).difference).toMatchObject({
      stage: 'triage',
      recorded: { gate: 'seen' },
      replayed: null,
    });

    await run('run', file('2.jsonl', [distinct('second')]));
    const { status, stdout } = await run('replay', '--verify');
    expect(status).toBe(1);
    expect(stdout).toContain('The stage triage differs in partition 0, in verdicts at offset 1.');
    expect(stdout).toMatch(/\* +outcome +dropped +queued/);
  });

  it.skipIf(!hasKafka)(
    'finds no difference on Kafka after crashes, decisions and a change of policy, and finds a planted one',
    async () => {
      const { brokers, prefix, args } = await freshKafka();
      const kafka = { brokers, prefix, partitions: 3 };
      const sluice = await open({ kafka });
      const connected = await rawLog({ kafka, data: scratch() });
      const llm = await startFakeLlm((call) => sleep(100, scoring(({ title }) => (title?.length ?? 0) % 2)(call)));
      const config = join(scratch(), 'sluice.yaml');
      writeFileSync(config, JSON.stringify({ icp: 'Made-up customers', llm: llm.config }));
      const env = { SLUICE_KAFKA_SESSION_TIMEOUT_MS: '3000', SLUICE_PORT: '0' };
      const fleet = ['ingest', 'ingest', 'triage', 'sources,analyze'].map((stage) =>
        new Deployment(stage, scratch(), [...args, '--config', config], env).start(),
      );
      onTestFinished(async () => void (await Promise.all(fleet.map((each) => each.stop('SIGKILL')))));

      // Few subjects, so that what becomes of each depends on the order in which the tasks met them.
      let round = 0;
      async function send() {
        const seed = round++;
        const fresh = distinct(`n${seed}`, { at: hour(seed) });
        const [stray, ...signals] = fc.sample(signal, { seed, numRuns: 8 });
        const decisions = fc.sample(decision, { seed, numRuns: 1 }).map((row) => ({ ...row, forever: undefined }));
        await sluice.publish([...signals, fresh, ...decisions, request('feed', hour(seed * 5))]);
        const records = [{ key: null, value: Buffer.from(JSON.stringify(stray)) }];
        await connected.log.append([{ topic: 'signals', partition: seed % 3, records }]);
      }
      const judged = async () => {
        const { dropped, queued } = (await sluice.stats()).signals;
        return Object.values(dropped).reduce((sum, count) => sum + count, queued);
      };
      async function sendUntilAtWork() {
        const before = (await sluice.stats()).signals.queued;
        await expect
          .poll(async () => send().then(async () => (await sluice.stats()).signals.queued), {
            timeout: 120_000,
            interval: 200,
          })
          .toBeGreaterThan(before + 5);
      }
      for (const victim of [fleet[0], fleet[2]]) {
        await sendUntilAtWork();
        await send();
        await victim.stop('SIGKILL');
        if (victim === fleet[2]) victim.deleteState();
        victim.start();
        await sluice.applyPolicy(victim === fleet[0] ? 'classic' : { nearDuplicate: { threshold: 0.5 } });
      }
      await sendUntilAtWork();
      await sluice.run({ stages: ['sources', 'ingest', 'triage', 'analyze'] });
      await Promise.all(fleet.map((each) => each.stop('SIGTERM')));
      const calls = llm.calls.length;

      const { json, run } = commandLine();
      const [{ stages, difference }] = await json('replay', '--verify', ...args);
      expect(difference).toBeNull();
      expect(stages.ingest.verdicts + stages.triage.verdicts).toBeGreaterThan(await judged());
      expect(stages.analyze.outputs).toBeGreaterThan(0);
      for (const org of ['default', 'other'].map((name) => sluice.forOrg(name))) {
        const { baseline, candidates } = await org.replay();
        expect(flowIn(baseline)).toEqual(flowIn(await org.stats()));
        expect(candidates).toMatchObject([
          { ...flowIn(baseline), llm: baseline.llm, gained: { count: 0 }, lost: { count: 0 } },
        ]);
      }
      const backtest = async () => (await run('replay', '--policy', 'classic', '--json', ...args)).stdout;
      expect(await backtest()).toBe(await backtest());
      expect(llm.calls).toHaveLength(calls);

      const partition = await plant(connected, ({ stage }) => stage === 'ingest', { gate: 'blocklist' });
      expect((await sluice.verify()).difference).toMatchObject({
        stage: 'ingest',
        partition,
        recorded: { gate: 'blocklist' },
      });
    },
    400_000,
  );
});
