import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { startCluster } from '../support/kafka/cluster.js';
import { freePorts } from '../support/kafka/java.js';
import { type Fate, startProxy } from '../support/kafka/proxy.js';
import { canStartKafka } from '../support/kafka.js';
import { openLog } from '../support/kafka-log.js';
import { hold, never, PATIENTLY, readTexts, write } from '../support/log.js';

const [PRODUCE, END_TXN] = [0, 26];

describe.skipIf(!canStartKafka)('the Kafka log on a bad network', () => {
  let cluster, proxy, proxyPort;
  let count = 0;
  const open = (logger?) =>
    openLog({ brokers: [`127.0.0.1:${proxyPort}`], prefix: `${count++}.`, partitions: 1 }, logger);
  const spoilOnce = (target: number, fate: Fate) => {
    proxy.decide = (apiKey) => {
      if (apiKey !== target) return 'pass';
      proxy.decide = () => 'pass';
      return fate;
    };
  };

  beforeAll(async () => {
    [proxyPort] = await freePorts(1);
    let brokerPort;
    proxy = await startProxy(proxyPort, () => brokerPort);
    cluster = await startCluster({
      settings: ({ port, controllerPort }) => ({
        listeners: `PROXIED://127.0.0.1:${port},CONTROLLER://127.0.0.1:${controllerPort}`,
        'advertised.listeners': `PROXIED://127.0.0.1:${proxyPort}`,
        'listener.security.protocol.map': `PROXIED:PLAINTEXT,CONTROLLER:PLAINTEXT`,
        'inter.broker.listener.name': 'PROXIED',
      }),
    });
    brokerPort = Number(cluster.brokers[0].split(':')[1]);
  });
  afterEach(() => {
    proxy.decide = () => 'pass';
  });
  afterAll(async () => {
    proxy.close();
    await cluster.stop();
  });

  it.each([
    ['a lone batch', PRODUCE, [write('in', ['a', 'b'])]],
    ['a batch in a transaction', PRODUCE, [write('in', ['a', 'b']), write('out', ['c'])]],
    ['a commit', END_TXN, [write('in', ['a', 'b']), write('out', ['c'])]],
  ])('appends once when the answer to %s is lost', async (_, apiKey, writes) => {
    const log = await open();
    spoilOnce(apiKey, 'lose the answer');
    expect((await log.append(writes))[0]).toBe(2);
    await log.append(writes);
    expect(await readTexts(log, 'in')).toEqual(['a', 'b', 'a', 'b']);
  });

  it('ignores a batch that arrives again after its transaction', async () => {
    const log = await open();
    const append = (text) => log.append([write('in', [text]), write('out', [text])]);
    spoilOnce(PRODUCE, 'delay');
    await append('first');
    await append('second');
    await proxy.deliverDelayed();
    await append('third');
    expect(await readTexts(log, 'out')).toEqual(['first', 'second', 'third']);
  });

  it('lets no delayed commit end the next transaction halfway', async () => {
    const log = await open();
    const holder = hold(log, 'stage');
    spoilOnce(END_TXN, 'delay');
    await (await holder.lease()).commit([write('out', ['whole'])], { in: 1 });

    const next = await holder.lease();
    let batches = 0;
    proxy.decide = (apiKey) => (apiKey === PRODUCE && ++batches > 1 ? 'delay' : 'pass');
    const halves = ['a', 'b'].map((letter) => letter.repeat(300_000));
    const committing = next.commit([write('out', halves)], { in: 2 });
    await expect.poll(() => batches, PATIENTLY).toBeGreaterThan(1);
    await proxy.deliverDelayed();
    const [page] = await log.reader().read([{ topic: 'out', partition: 0, from: 2 }], 500, never);
    expect(page.records.length).toBe(0);
    proxy.decide = () => 'pass';
    await committing;
    expect((await readTexts(log, 'out')).map((text) => text[0])).toEqual(['w', 'a', 'b']);
  });

  it('stalls while the broker is down, says so, and carries on', async () => {
    const warnings = [];
    const log = await open({ info() {}, warn: (_, message) => warnings.push(message) });
    const holder = hold(log, 'stage');
    await (await holder.lease()).commit([write('out', ['before'])], { in: 1 });
    const reading = log.reader().read([{ topic: 'all', partition: 0, from: 0 }], 600_000, never);

    await cluster.nodes[0].kill();
    const appending = log.append([write('all', ['during']), write('in', ['during'])]);
    await expect.poll(() => warnings, PATIENTLY).toContain('waiting for Kafka');
    expect(await Promise.race([reading, appending, sleep(10, 'stalled')])).toBe('stalled');
    await cluster.nodes[0].start();

    await appending;
    expect((await reading)[0].records.map((record) => String(record.value))).toEqual(['during']);
    await (await holder.lease()).commit([write('out', ['after'])], { in: 2 });
    expect(await readTexts(log, 'out')).toEqual(['before', 'after']);
  }, 120_000);
});
