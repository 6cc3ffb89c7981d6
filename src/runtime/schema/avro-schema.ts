import * as z from 'zod';

export type AvroSchema = string | AvroSchema[] | AvroRecord | AvroArray | { type: 'long'; logicalType: string };
export interface AvroArray {
  type: 'array';
  items: AvroSchema;
}
export interface AvroRecord {
  type: 'record';
  name: string;
  doc?: string;
  fields: { name: string; doc?: string; type: AvroSchema; default?: null | [] }[];
}

/** The Avro schema of an event that is defined as `fields.ts` describes. */
export function avroSchemaOf(definition: z.ZodObject): AvroRecord {
  return recordOf(definition, new Set());
}

function recordOf(definition: z.ZodObject, named: Set<string>): AvroRecord {
  const name = nameOf(definition);
  named.add(name);
  const fields = Object.entries<z.ZodType>(definition.shape).map(([field, value]) => ({
    name: field,
    doc: docOf(value),
    type: typeOf(value, named),
    // A field that may be empty can be added to a released schema without breaking what is stored.
    default: value instanceof z.ZodNullable ? null : value instanceof z.ZodArray ? ([] as []) : undefined,
  }));
  return { type: 'record', name, doc: definition.description, fields };
}

function typeOf(value: z.core.$ZodType, named: Set<string>): AvroSchema {
  if (value instanceof z.ZodNullable) return ['null', typeOf(value.unwrap(), named)];
  if (value instanceof z.ZodArray) return { type: 'array', items: typeOf(value.element, named) };
  if (value instanceof z.ZodObject) return named.has(nameOf(value)) ? nameOf(value) : recordOf(value, named);
  if (value instanceof z.ZodCodec) {
    return value.out instanceof z.ZodString ? 'string' : { type: 'long', logicalType: 'timestamp-millis' };
  }
  // Avro's own enums allow no hyphens, and old readers fail on a new symbol.
  if (value instanceof z.ZodString || value instanceof z.ZodEnum) return 'string';
  if (value instanceof z.ZodNumber) return value.format === 'safeint' ? 'long' : 'double';
  if (value instanceof z.ZodBoolean) return 'boolean';
  throw new Error(`Avro has no type for zod's ${value._zod.def.type}`);
}

function nameOf(definition: z.ZodObject): string {
  const title = definition.meta()?.title;
  if (!title) throw new Error('an Avro record needs a name: define it with record()');
  return `sluice.${title}`;
}

function docOf(value: z.ZodType): string | undefined {
  const inner = value instanceof z.ZodNullable ? value.unwrap() : value;
  const choices = inner instanceof z.ZodEnum ? `One of: ${inner.options.join(', ')}.` : undefined;
  const own = value instanceof z.ZodObject ? undefined : value.description;
  return [own, choices].filter(Boolean).join(' ') || undefined;
}
