import { setTimeout as sleep } from 'node:timers/promises';
import { ConfigResourceTypes } from 'kafkajs';
import { describe, expect, it } from 'vitest';
import { freshKafka, hasKafka } from '../support/kafka.js';
import { openLog, outsider } from '../support/kafka-log.js';
import { hold, never, PATIENTLY, readAll, readTexts, write } from '../support/log.js';

async function setUp(logger?) {
  const { brokers, prefix } = await freshKafka();
  const log = await openLog({ brokers, prefix, partitions: 1 }, logger);
  const others = outsider(brokers);
  const begin = async (id: string, topic = 'in') => {
    const transaction = await (await others.producer(prefix + id)).transaction();
    const send = (value: string, key: Buffer | string = value) =>
      transaction.send({ topic: prefix + topic, messages: [{ key, value }] });
    return { ...transaction, send };
  };
  return { log, prefix, others, begin };
}

describe.skipIf(!hasKafka)('reading what others wrote to Kafka', () => {
  it('hides transactions that were aborted in another order than they began', async () => {
    const { log, begin } = await setUp();
    const [long, short, kept] = [await begin('long'), await begin('short'), await begin('kept')];
    await long.send('aborted 1');
    await kept.send('kept 1');
    await short.send('aborted 2');
    await short.abort();
    await long.send('aborted 3');
    await kept.send('kept 2');
    await long.abort();
    await kept.commit();
    expect(await readTexts(log, 'in')).toEqual(['kept 1', 'kept 2']);
  });

  it('hides both of two aborted transactions that a read begins inside', async () => {
    const { log, begin } = await setUp();
    const [one, two] = [await begin('one'), await begin('two')];
    for (const transaction of [one, two, two, one]) await transaction.send('aborted');
    await one.abort();
    await two.abort();
    await log.append([write('in', ['kept'])]);
    for (const from of [1, 2, 3]) expect(await readTexts(log, 'in', 0, from)).toEqual(['kept']);
  });

  it('does not take a key of four zero bytes for an abort marker', async () => {
    const { log, begin } = await setUp();
    const aborted = await begin('writer');
    await aborted.send('aborted 1', Buffer.alloc(4));
    await aborted.send('aborted 2');
    await aborted.abort();
    await log.append([write('in', ['kept'])]);
    expect(await readTexts(log, 'in')).toEqual(['kept']);
  });

  it('stops at an open transaction, with an end beyond it', async () => {
    const { log, begin } = await setUp();
    const open = await begin('writer');
    await open.send('first');
    await log.append([write('in', ['second'])]);
    const pages = await log.reader().read([{ topic: 'in', partition: 0, from: 0 }], 0, never);
    expect(pages).toEqual([{ records: [], next: 0, end: 2 }]);
    expect(await log.ends(['in'])).toEqual({ in: [2] });
    await open.commit();
    expect(await readTexts(log, 'in')).toEqual(['first', 'second']);
  });

  it('aborts what a predecessor left open before it grants the lease', async () => {
    const { log, begin } = await setUp();
    const predecessor = await begin('stage.0', 'changes');
    await predecessor.send('uncommitted');
    await hold(log, 'stage').lease();
    const pages = await log.reader().read([{ topic: 'changes', partition: 0, from: 0 }], 0, never);
    expect(pages).toEqual([{ records: [], next: 2, end: 2 }]);
    await expect(predecessor.commit()).rejects.toThrow();
  });

  it('reads past batches that compaction has emptied', async () => {
    const { log, prefix, others, begin } = await setUp();
    const eager = { 'cleanup.policy': 'compact', 'segment.ms': '200', 'min.cleanable.dirty.ratio': '0' };
    const configEntries = Object.entries(eager).map(([name, value]) => ({ name, value }));
    const admin = await others.admin();
    await admin.alterConfigs({
      resources: [{ type: ConfigResourceTypes.TOPIC, name: `${prefix}changes`, configEntries }],
    });
    await log.append([write('changes', ['a', 'b', 'a'])]);
    const aborted = await begin('writer', 'changes');
    await aborted.send('aborted');
    await sleep(500);
    await aborted.abort();
    await expect
      .poll(
        async () => {
          await log.append([write('changes', ['z'])]);
          return (await readTexts(log, 'changes')).filter((text) => text !== 'z');
        },
        { ...PATIENTLY, interval: 300 },
      )
      .toEqual(['b', 'a']);
  });

  it('says so when records it was to read have been deleted', async () => {
    const warnings = [];
    const { log, prefix, others } = await setUp({ info() {}, warn: (fields) => warnings.push(fields) });
    await log.append([write('in', ['a', 'b', 'c'])]);
    const admin = await others.admin();
    await admin.fetchTopicOffsets(`${prefix}in`);
    await admin.deleteTopicRecords({
      topic: `${prefix}in`,
      partitions: [{ partition: 0, offset: '2' }],
    });
    expect(await readTexts(log, 'in', 0, 1)).toEqual(['c']);
    expect(warnings).toEqual([{ topic: `${prefix}in`, partition: 0, from: 1, start: 2 }]);
  });

  it("keeps a producer's clock and headers out of the way", async () => {
    const { log, prefix, others } = await setUp();
    const beforeMs = Date.now();
    const messages = ['1', String(2 ** 42)].map((timestamp) => ({ value: timestamp, timestamp, headers: { a: 'b' } }));
    await (await others.producer()).send({ topic: `${prefix}in`, messages });
    const records = await readAll(log, 'in');
    expect(records.map((record) => String(record.value))).toEqual(messages.map((message) => message.value));
    expect(records.every(({ timestampMs }) => timestampMs >= beforeMs && timestampMs <= Date.now())).toBe(true);
  });
});
