import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Partitioner } from '../../src/runtime/partitioner.js';
import { singleObjectHeader } from '../../src/runtime/wire/fingerprint.js';
import { schemaFiles } from '../../topology/schemas.js';

describe('what other tools rely on', () => {
  it('has each event in schemas/, as `npm run schemas` writes it', () => {
    const folder = resolve(import.meta.dirname, '../../schemas');
    const names = readdirSync(folder).filter((name) => name.endsWith('.avsc'));
    const written = Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, name), 'utf8')]));
    expect(written).toEqual(Object.fromEntries(schemaFiles()));
  });

  // Apache Avro's own test vectors.
  it.each([
    ['"null"', 7195948357588979594n],
    ['"boolean"', -6970731678124411036n],
    ['"int"', 8247732601305521295n],
  ])('fingerprints %s as Avro does', (schema, fingerprint) => {
    const header = singleObjectHeader(schema);
    expect([header.toString('hex', 0, 2), header.readBigInt64LE(2)]).toEqual(['c301', fingerprint]);
  });

  // Apache Kafka's own test vectors.
  it.each([
    ['21', -973932308],
    ['abc', 479470107],
    ['foobar', -790332482],
    ['a-little-bit-long-string', -985981536],
    ['a-little-bit-longer-string', -1486304829],
  ])("partitions %s by Java's murmur2", (key, hash) => {
    for (const partitions of [3, 12, 2 ** 31])
      expect(new Partitioner(partitions).of(key)).toBe((hash & 0x7fffffff) % partitions);
  });
});
