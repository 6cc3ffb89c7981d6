import { createRequire } from 'node:module';
import type Avro from 'avsc';
import { readBlocks, readString, type Tap } from './avro-primitives.js';
import { singleObjectHeader } from './fingerprint.js';

/** Loaded only when a schema turns up that is not one of today's own. */
const avsc = (): typeof Avro => createRequire(import.meta.url)('avsc');

interface Readable {
  _read(tap: Tap): unknown;
}

export interface AvroType {
  type: Avro.Type;
  header: Buffer;
}

/** Compiles a schema into a type that is safe on corrupt bytes. */
export function avroType(schema: object): AvroType {
  const type = avsc().Type.forSchema(schema as Avro.Schema, { wrapUnions: 'auto', typeHook: boundedCollection });
  return { type, header: singleObjectHeader(JSON.stringify(type.schema())) };
}

/** avsc trusts the count before an array or a map, so four corrupt bytes could exhaust the heap. */
function boundedCollection(schema: Avro.Schema, options: Partial<Avro.ForSchemaOptions>): Avro.Type | undefined {
  const kind = typeof schema === 'object' && 'type' in schema ? schema.type : null;
  if (kind !== 'array' && kind !== 'map') return undefined;
  const type = new (kind === 'array' ? avsc().types.ArrayType : avsc().types.MapType)(schema, options);
  const read = kind === 'array' ? readArray : readMap;
  // avsc freezes its types, so the bounded reader goes on an object in front of one.
  return Object.create(type, { _read: { value: read }, _skip: { value: read } });
}

// avsc also calls these on a resolver, whose items are those of the schema that wrote them.

function readArray(this: { itemsType: Readable }, tap: Tap): unknown[] {
  return readBlocks(tap, () => this.itemsType._read(tap));
}

function readMap(this: { valuesType: Readable }, tap: Tap): object {
  return Object.fromEntries(readBlocks(tap, () => [readString(tap, ''), this.valuesType._read(tap)] as const));
}
