import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import avro from 'avsc';
import { expect, it } from 'vitest';
import { schemaFiles } from '../../topology/schemas.js';

const current = new Map(
  [...schemaFiles().values()].map((text) => JSON.parse(text)).map((schema) => [schema.name, schema]),
);

function schemasIn(folder: string) {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.avsc'))
    .map((file) => ({ file, schema: JSON.parse(readFileSync(join(folder, file), 'utf8')) }));
}

/** Throws unless records written with `old` can be read with `next`. */
function resolve(next, old) {
  avro.Type.forSchema(next).createResolver(avro.Type.forSchema(old));
}

it('reads what every release wrote', () => {
  const released = schemasIn('schemas/released');
  expect(released.length).toBeGreaterThan(0);
  for (const { file, schema } of released) expect(() => resolve(current.get(schema.name), schema), file).not.toThrow();
});

it('keeps every schema of today, so that a later change cannot lose it', () => {
  const released = schemasIn('schemas/released').map(({ schema }) => schema);
  for (const schema of current.values()) expect(released, schema.name).toContainEqual(schema);
});

it('would notice a new required field, and allow an optional one', () => {
  const signal = current.get('sluice.Signal');
  const withField = (field) => ({ ...signal, fields: [...signal.fields, { name: 'added', ...field }] });
  expect(() => resolve(withField({ type: 'string' }), signal)).toThrow();
  expect(() => resolve(withField({ type: ['null', 'string'], default: null }), signal)).not.toThrow();
});
