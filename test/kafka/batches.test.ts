import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readBatches } from '../../src/runtime/kafka/read-batches.js';
import { seal, writeBatches } from '../../src/runtime/kafka/write-batches.js';

function sealed(records) {
  const [batch] = writeBatches(records);
  seal(batch, { producerId: '7', producerEpoch: 0 }, 0, false);
  return Buffer.concat(batch.parts);
}

it('reads back any records that it wrote', async () => {
  const bytes = fc.nat(20_000).map((length) => Buffer.alloc(length >> (length % 12), length));
  const record = fc.record({
    key: fc.oneof(fc.option(bytes), fc.string({ unit: 'grapheme' })),
    value: fc.option(bytes),
  });
  const hex = (field) => (field === null ? null : Buffer.from(field).toString('hex'));
  const plain = (records) => records.map(({ key, value }) => [hex(key), hex(value)]);
  await fc.assert(
    fc.asyncProperty(fc.array(record, { minLength: 1, maxLength: 100, size: 'max' }), async (records) => {
      const page = await readBatches(sealed(records), 0, []);
      expect(plain(page.records)).toEqual(plain(records));
      expect(page.next).toBe(records.length);
    }),
  );
});

it('leaves a batch that was cut short for the next fetch', async () => {
  const bytes = sealed([{ key: 'key', value: Buffer.from('value') }]);
  for (let length = 0; length < bytes.length; length++) {
    expect(await readBatches(bytes.subarray(0, length), 0, [])).toEqual({ records: [], next: 0 });
  }
});

it('refuses a batch that fails its checksum', async () => {
  const bytes = sealed([{ key: 'key', value: Buffer.from('value') }]);
  bytes[bytes.length - 2] ^= 1;
  await expect(readBatches(bytes, 0, [])).rejects.toThrow('fails its checksum');
});
