import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { openLog } from '../../src/app/connect.js';
import { connectionOf } from '../../src/app/options.js';
import { backUp, migrate, restoreBackup } from '../../src/index.js';
import { silentLogger } from '../../src/runtime/logger.js';
import { DAY_MS } from '../../src/runtime/time.js';
import { pause } from '../../src/runtime/waiting.js';
import { commandLine } from '../support/cli.js';
import { scoring, signalsIn, startFakeLlm } from '../support/fake-llm.js';
import { startFakeRegistry } from '../support/kafka/fake-registry.js';
import { freshKafka, hasKafka } from '../support/kafka.js';
import { PATIENTLY, readAll } from '../support/log.js';
import { serveOnLoopback } from '../support/loopback.js';
import { allCards, exported, hour, open, scratch } from '../support/sluice.js';
import { kill, outlook, signals } from './history.js';

describe.skipIf(!hasKafka)('moving from the embedded log to Kafka', () => {
  it('keeps all that users see and gates remember, and repeats no answered call or delivery', async () => {
    let isStalled = false;
    const judge = scoring(() => 0.9);
    const llm = await startFakeLlm((call) => (isStalled ? new Promise(() => {}) : judge(call)));
    const hook = await serveOnLoopback(() => ({ body: {} }));
    const options = {
      data: scratch(),
      now: () => Date.parse(hour(2)),
      env: { OPENAI_API_KEY: 'key', WEBHOOK_SECRET: 'whsec_c2VjcmV0c2VjcmV0c2VjcmV0c2VjcmV0' },
      config: { icp: 'Makers of tools', llm: llm.config, deliveries: [{ type: 'webhook' as const, url: hook.url }] },
    };
    const embedded = await open(options);
    const request = { type: 'scan-request', source: 'feed', at: hour(0) };
    const twins = ['a', 'b'].map((site) => ({
      source: site,
      at: hour(0),
      url: `https://${site}.example/post`,
      title: 'Rust makes compilers quick again',
    }));
    await embedded.run({ events: [request, ...signals(0, 3), ...signals(0, 2), kill('acme/tool-1'), ...twins] });
    // One call is left pending, and one signal unread.
    isStalled = true;
    const stopping = new AbortController();
    const following = embedded.follow({ stop: stopping.signal });
    await embedded.publish(signals(50, 1));
    await expect.poll(() => llm.calls.some(({ data }) => data.includes('Tool 50')), PATIENTLY).toBe(true);
    const kafka = await freshKafka();
    await expect(migrate({ ...options, kafka })).rejects.toThrow('stop it before the move');
    stopping.abort();
    await following;
    await embedded.publish(signals(51, 1));
    const before = { ...(await outlook(embedded)), health: await embedded.sources() };
    const backtest = await embedded.replay({ policy: 'classic' });
    const [callsBefore, sentBefore] = [llm.calls.length, hook.received.length];
    expect(sentBefore).toBeGreaterThan(0);

    await migrate({ ...options, kafka });
    await expect(embedded.publish(signals(52, 1))).rejects.toThrow(`has moved to Kafka: add ${kafka.args.join(' ')}`);
    await expect(open(options)).rejects.toThrow('has moved to Kafka');

    isStalled = false;
    const moved = await open({ ...options, kafka });
    expect({ ...(await outlook(moved)), health: await moved.sources() }).toEqual(before);
    expect(await moved.replay({ policy: 'classic' })).toEqual(backtest);
    const report = await moved.run({ events: [{ ...request, at: hour(1) }, ...signals(0, 3, 'feed', hour(1))] });
    expect(report.sources.dropped).toEqual({ 'rate-limit': 1 });
    expect(report.signals).toMatchObject({ dropped: { 'kill-list': 1, 'ingest-dedup': 2 }, queued: 2 });
    const asked = llm.calls.slice(callsBefore).flatMap((call) => signalsIn(call).map(({ title }) => title));
    expect(asked.sort()).toEqual(['Tool 50', 'Tool 51']);
    expect(
      hook.received
        .slice(sentBefore)
        .map(({ text }) => /Tool \d+/.exec(text)?.[0])
        .sort(),
    ).toEqual(['Tool 50', 'Tool 51']);

    // Each of these follows a position that was stored before the move.
    expect((await moved.why('acme/tool-0')).verdicts.at(-1)?.earlier).toMatchObject({ title: 'Tool 0' });
    expect(await moved.readmit('https://b.example/post')).toMatchObject({ state: 'applied' });
    expect(await moved.decide({ subject: 'acme/tool-1', decision: 'UNDO' })).toMatchObject({ blockedUntil: null });
    expect(await moved.verify()).toMatchObject({ difference: null });
  });

  it('goes on after each crash, keeps stages off until it is done, and keeps offsets past deleted history', async () => {
    const [data, kafka] = [scratch(), await freshKafka()];
    const clock = { days: 0 };
    const now = () => Date.now() + clock.days * DAY_MS;
    const first = await open({ data, now });
    await first.run({ events: signals(0, 1500) });
    await first.run({ events: signals(0, 1500, 'other') });
    await first.close();
    const embedded = await open({ data, now });
    await embedded.publish(signals(5000, 2));
    clock.days = 2;
    await embedded.setRetention({ days: 1 });
    await embedded.setRetention({ days: null });
    const before = await outlook(embedded);

    let crashes = 0;
    for (let isDone = false; !isDone; ) {
      let appends = 0;
      const crash = () => {
        if (appends++ > crashes * 3) throw new Error('crashed');
      };
      isDone = await migrate({ data, kafka }, crash).then(
        Boolean,
        (error) => void expect(error.message).toBe('crashed'),
      );
      if (isDone || crashes++ > 0) continue;
      await expect(open({ kafka })).rejects.toThrow('a move to this log has not finished');
      await expect(open({ data })).rejects.toThrow('finish with sluice migrate --brokers');
    }
    expect(crashes).toBeGreaterThan(1);

    const moved = await open({ kafka, now });
    expect(await outlook(moved)).toEqual(before);
    expect(await exported(moved, 'signals')).toHaveLength(2);
    expect(await moved.run()).toMatchObject({ signals: { in: 2, queued: 2 }, rejected: 0 });
    expect((await moved.why('acme/tool-5000')).verdicts).toMatchObject([{ position: { offset: 3000 } }]);
  });

  it("keeps the order of inputs across topics, and gives public ones the registry's format", async () => {
    const [data, kafka] = [scratch(), await freshKafka()];
    const embedded = await open({ data });
    for (const event of [...signals(0, 1), kill('acme/a'), ...signals(1, 2), kill('acme/b'), ...signals(3, 1)]) {
      await embedded.publish([event]);
      await pause(2);
    }
    const { url: registry, close } = await startFakeRegistry();
    onTestFinished(close);
    await migrate({ data, kafka, registry });
    const log = await openLog(connectionOf({ kafka }), silentLogger);
    const dated = async (topic: string) =>
      (await readAll(log, topic)).map(({ timestampMs }) => ({ topic, timestampMs }));
    const records = [...(await dated('signals')), ...(await dated('kill-decisions'))];
    expect((await readAll(log, 'signals')).map(({ value }) => value[0])).toEqual([0, 0, 0, 0]);
    await log.close();
    expect(await exported(await open({ kafka, registry }), 'signals')).toMatchObject(signals(0, 4));
    expect(records.sort((a, b) => a.timestampMs - b.timestampMs).map(({ topic }) => topic[0])).toEqual([...'skssks']);
  });

  it('refuses a target that has events and a second target, and can be undone by a backup', async () => {
    const cli = commandLine();
    const [data, kafka] = [join(cli.folder, '.sluice'), await freshKafka()];
    await cli.run('run', cli.file('a.jsonl', signals(0, 2)));
    expect((await cli.run('migrate')).stderr).toContain('with --brokers');
    const { stdout } = await cli.run('migrate', ...kafka.args);
    expect(stdout).toContain(`From now on, add ${kafka.args.join(' ')}`);
    expect((await cli.run('migrate', ...kafka.args)).stdout).toBe(stdout);
    await expect(migrate({ data, kafka: await freshKafka() })).rejects.toThrow('has moved to Kafka');

    const [backup, again] = [scratch(), scratch()];
    await backUp(backup, { data });
    await restoreBackup(backup, { data: again });
    await expect(migrate({ data: again, kafka })).rejects.toThrow('the target already has events');
    expect(await allCards(await open({ data: again }))).toHaveLength(2);
  });
});
