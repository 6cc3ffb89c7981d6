import type { AvroRecord, AvroSchema } from '../schema/avro-schema.js';
import * as primitives from './avro-primitives.js';

export interface CompiledRecord<Event> {
  write(tap: primitives.Tap, event: Event): void;
  read(tap: primitives.Tap): Event;
  /** The schema in Avro's Parsing Canonical Form. */
  canonicalForm: string;
}

/**
 * Makes straight-line code for one of Sluice's own schemas. Every event passes through it several times, and it takes
 * less than half of the time that avsc does. avsc reads every other schema, and a test holds the two to the same bytes.
 * No user's text ever reaches this code's source.
 */
export function compileRecord<Event>(schema: AvroRecord): CompiledRecord<Event> {
  const records = new Map<string, AvroRecord>();
  const memories: string[] = [];
  let variables = 0;

  function resolved(type: AvroSchema): AvroSchema {
    if (typeof type === 'string') return records.get(type) ?? type;
    if (!Array.isArray(type) && type.type === 'record') records.set(type.name, type);
    return !Array.isArray(type) && type.type === 'long' ? 'long' : type;
  }

  function writer(given: AvroSchema, expression: string): string {
    const type = resolved(given);
    const value = `v${variables++}`;
    const bound = `const ${value} = ${expression};`;
    if (type === 'boolean') return `t.buf[t.pos++] = ${expression} ? 1 : 0;`;
    if (typeof type === 'string') return `write${capitalised(type)}(t, ${expression});`;
    if (Array.isArray(type)) {
      return `${bound} if (${value} == null) t.buf[t.pos++] = 0; else { t.buf[t.pos++] = 2; ${writer(type[1] as AvroSchema, value)} }`;
    }
    if (type.type === 'array') {
      const items = `writeLong(t, ${value}.length); for (const each of ${value}) { ${writer(type.items, 'each')} }`;
      return `${bound} if (${value}.length > 0) { ${items} } t.buf[t.pos++] = 0;`;
    }
    return bound + (type as AvroRecord).fields.map((field) => writer(field.type, `${value}.${field.name}`)).join('\n');
  }

  function reader(given: AvroSchema): string {
    const type = resolved(given);
    if (type === 'boolean') return 'readFlag(t, 1)';
    if (type === 'string') {
      const memory = `s${memories.length}`;
      memories.push(`let ${memory} = '';`);
      return `(${memory} = readString(t, ${memory}))`;
    }
    if (typeof type === 'string') return `read${capitalised(type)}(t)`;
    if (Array.isArray(type)) return `(readFlag(t, 2) ? ${reader(type[1] as AvroSchema)} : null)`;
    if (type.type === 'array') return `readBlocks(t, (t) => (${reader(type.items)}))`;
    return `{ ${(type as AvroRecord).fields.map((field) => `${field.name}: ${reader(field.type)}`).join(',\n')} }`;
  }

  const code = `return { write(t, event) { ${writer(schema, 'event')} }, read(t) { return ${reader(schema)}; } };`;
  const make = new Function(...Object.keys(primitives), `${memories.join('')}\n${code}`);
  return { ...make(...Object.values(primitives)), canonicalForm: JSON.stringify(canonical(schema)) };
}

function canonical(type: AvroSchema): unknown {
  if (typeof type === 'string') return type;
  if (Array.isArray(type)) return type.map(canonical);
  if (type.type === 'long') return 'long';
  if (type.type === 'array') return { type: 'array', items: canonical(type.items) };
  return {
    name: type.name,
    type: 'record',
    fields: type.fields.map((field) => ({ name: field.name, type: canonical(field.type) })),
  };
}

function capitalised(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}
