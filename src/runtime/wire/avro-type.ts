import avro from 'avsc';
import { singleObjectHeader } from './fingerprint.js';

/** The reading position that avsc passes between its types. */
interface Tap {
  buf: Buffer;
  pos: number;
  readLong(): number;
  readString(): string;
}
interface Readable {
  _read(tap: Tap): unknown;
}

export interface AvroType {
  type: avro.Type;
  header: Buffer;
}

/** Compiles a schema into a type that is safe on corrupt bytes. */
export function avroType(schema: object): AvroType {
  const type = avro.Type.forSchema(schema as avro.Schema, { wrapUnions: 'auto', typeHook: boundedCollection });
  return { type, header: singleObjectHeader(JSON.stringify(type.schema())) };
}

/** avsc trusts the count before an array or a map, so four corrupt bytes could exhaust the heap. */
function boundedCollection(schema: avro.Schema, options: Partial<avro.ForSchemaOptions>): avro.Type | undefined {
  const kind = typeof schema === 'object' && 'type' in schema ? schema.type : null;
  if (kind !== 'array' && kind !== 'map') return undefined;
  const type = new (kind === 'array' ? avro.types.ArrayType : avro.types.MapType)(schema, options);
  const { itemsType, valuesType } = type as unknown as { itemsType: Readable; valuesType: Readable };
  const read =
    kind === 'array'
      ? (tap: Tap) => readBlocks(tap, () => itemsType._read(tap))
      : (tap: Tap) => Object.fromEntries(readBlocks(tap, () => [tap.readString(), valuesType._read(tap)] as const));
  // avsc freezes its types, so the bounded reader goes on an object in front of one.
  return Object.create(type, { _read: { value: read } });
}

function readBlocks<Item>(tap: Tap, readItem: () => Item): Item[] {
  const items: Item[] = [];
  for (let count = tap.readLong(); count !== 0; count = tap.readLong()) {
    if (count < 0) tap.readLong();
    for (let left = Math.abs(count); left > 0; left--) {
      const start = tap.pos;
      items.push(readItem());
      // An item that takes no bytes could be repeated without end too.
      if (!(tap.pos > start && tap.pos <= tap.buf.length)) throw new Error('a list is longer than its record');
    }
  }
  return items;
}
