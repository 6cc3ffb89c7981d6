import { gzipSync } from 'node:zlib';
import zstd from '@mongodb-js/zstd';
import { ConfigResourceTypes } from 'kafkajs';
import { compressFrameSync } from 'lz4-napi';
import { compressSync } from 'snappy';
import { describe, expect, it } from 'vitest';
import { inflate, MAX_INFLATED_BYTES, TooLarge } from '../../src/runtime/kafka/compression.js';
import { freshKafka, hasKafka } from '../support/kafka.js';
import { openLog, outsider } from '../support/kafka-log.js';
import { readTexts, write } from '../support/log.js';

const CODECS = [
  ['gzip', 1, (bytes) => gzipSync(bytes, { level: 1 })],
  ['snappy', 2, compressSync],
  ['lz4', 3, compressFrameSync],
  ['zstd', 4, zstd.compress],
] as const;

it.each(CODECS)('inflates %s up to the limit and no further', async (_, codec, compress) => {
  const text = Buffer.from('some text '.repeat(100_000));
  expect((await inflate(codec, await compress(text))).equals(text)).toBe(true);
  await expect(inflate(codec, await compress(Buffer.alloc(MAX_INFLATED_BYTES + 1)))).rejects.toThrow(TooLarge);
});

describe.skipIf(!hasKafka)('compressed topics', () => {
  it.each(CODECS)("reads Java's %s, which a topic can impose", async (value) => {
    const { brokers, prefix } = await freshKafka();
    const log = await openLog({ brokers, prefix, partitions: 1 });
    const configEntries = [{ name: 'compression.type', value }];
    const admin = await outsider(brokers).admin();
    await admin.alterConfigs({ resources: [{ type: ConfigResourceTypes.TOPIC, name: `${prefix}in`, configEntries }] });
    const texts = Array.from({ length: 20_000 }, (_, index) => String(index).padEnd(80, '.'));
    await log.append([write('in', texts)]);
    expect((await readTexts(log, 'in', 0, 5)).join()).toBe(texts.slice(5).join());
  });

  it('gives one unreadable record for a batch that inflates too far, and moves on', async () => {
    const { brokers, prefix } = await freshKafka();
    const log = await openLog({ brokers, prefix, partitions: 1 });
    const messages = Array(130).fill({ value: Buffer.alloc(1 << 20) });
    await (await outsider(brokers).producer()).send({ topic: `${prefix}in`, compression: 1, messages });
    await log.append([write('in', ['next'])]);
    expect(await readTexts(log, 'in')).toEqual(['A compressed batch of 130 records inflates past 128 MiB', 'next']);
  });
});
