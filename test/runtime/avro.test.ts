import avro from 'avsc';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BadEvent } from '../../src/runtime/errors.js';
import { codecOf } from '../../src/runtime/wire/codec.js';
import { TOPICS } from '../../topology/stages.js';

const PRIMITIVES = {
  string: fc.oneof(
    fc.string({ maxLength: 70, size: 'max' }),
    fc.string({ unit: 'binary', maxLength: 70, size: 'max' }),
  ),
  long: fc.oneof(fc.integer({ min: -70, max: 70 }), fc.integer({ min: -(2 ** 51), max: 2 ** 51 })),
  double: fc.double({ noNaN: true }),
  boolean: fc.boolean(),
};

function valuesOf(schema, records = new Map()) {
  if (typeof schema === 'string') return PRIMITIVES[schema] ?? records.get(schema);
  if (Array.isArray(schema)) return fc.option(valuesOf(schema[1], records));
  if (schema.type === 'long') return PRIMITIVES.long;
  if (schema.type === 'array') return fc.array(valuesOf(schema.items, records), { maxLength: 3 });
  const fields = schema.fields.map(({ name, type }) => [name, valuesOf(type, records)]);
  return records.set(schema.name, fc.record(Object.fromEntries(fields))).get(schema.name);
}

const codecs = [...new Set(TOPICS.map(({ definition }) => codecOf(definition)))].map((codec) => ({
  codec,
  name: codec.schema.name,
}));

test.each(codecs)('writes $name as avsc does, and reads it back', ({ codec }) => {
  const reference = avro.Type.forSchema(codec.schema);
  fc.assert(
    fc.property(valuesOf(codec.schema), (event) => {
      const bytes = codec.encode(event);
      expect(bytes.subarray(codec.header.length).equals(reference.toBuffer(event))).toBe(true);
      expect(codec.decodeAll(Buffer.concat([bytes, bytes]))).toEqual([event, event]);
    }),
    { numRuns: 25 },
  );
});

test.each(codecs)('refuses a $name that is cut short, and never fails in another way on a damaged one', ({ codec }) => {
  fc.assert(
    fc.property(valuesOf(codec.schema), fc.nat(), fc.uint8Array({ minLength: 1, maxLength: 9 }), (event, at, noise) => {
      const bytes = Buffer.from(codec.encode(event));
      expect(() => codec.decode(bytes.subarray(0, at % bytes.length))).toThrow(BadEvent);
      Buffer.from(noise).copy(bytes, codec.header.length + (at % (bytes.length - codec.header.length)));
      try {
        expect(codec.decode(bytes).offset).toBeLessThanOrEqual(bytes.length);
      } catch (error) {
        expect(error).toBeInstanceOf(BadEvent);
      }
    }),
    { numRuns: 25 },
  );
});
