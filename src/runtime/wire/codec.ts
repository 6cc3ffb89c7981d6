import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type avro from 'avsc';
import type * as z from 'zod';
import { BadEvent, messageOf, UsageError } from '../errors.js';
import { packageRoot } from '../package-root.js';
import { type AvroRecord, avroSchemaOf } from '../schema/avro-schema.js';
import { type CompiledRecord, compileRecord } from './avro-compiler.js';
import type { Tap } from './avro-primitives.js';
import { type AvroType, avroType } from './avro-type.js';
import { SINGLE_OBJECT_HEADER_BYTES, SINGLE_OBJECT_MAGIC, singleObjectHeader } from './fingerprint.js';

export interface Decoded<Event> {
  value: Event;
  /** Where its bytes end. */
  offset: number;
}

/** A schema that no release up to this one has written. */
export class UnknownSchema extends UsageError {}

const SLAB_BYTES = 64 * 1024;
/** A buffer with less room is given up. Writing past its end works, but makes V8 throw away the compiled writer. */
export const LEAST_ROOM_BYTES = 2048;

/** One event type in Avro's single-object encoding. It reads what every earlier release wrote. */
export class Codec<Event> {
  readonly schema: AvroRecord;
  readonly header: Buffer;
  private readonly compiled: CompiledRecord<Event>;
  private readonly fingerprint: [low: number, high: number];
  private readonly resolvers = new Map<string, avro.Resolver>();
  private knownType: avro.Type | undefined;
  /** What `encode` cuts its results from. */
  private slab: Tap = { buf: Buffer.alloc(0), pos: 0 };

  constructor(definition: z.ZodObject) {
    this.schema = avroSchemaOf(definition);
    this.compiled = compileRecord(this.schema);
    this.header = singleObjectHeader(this.compiled.canonicalForm);
    this.fingerprint = [this.header.readInt32LE(2), this.header.readInt32LE(6)];
  }

  /** For reading what another schema wrote. */
  get type(): avro.Type {
    this.knownType ??= avroType(this.schema).type;
    return this.knownType;
  }

  /** Writes a header and the event, and gives where they end. If that is past the buffer's end, they did not fit. */
  write(event: Event, buf: Buffer, start: number, header = this.header): number {
    for (let index = 0; index < header.length; index++) buf[start + index] = header[index] as number;
    const tap = { buf, pos: start + header.length };
    this.compiled.write(tap, event);
    return tap.pos;
  }

  encode(event: Event): Buffer {
    const { buf, pos: start } = this.slab;
    const end = start + LEAST_ROOM_BYTES > buf.length ? start + LEAST_ROOM_BYTES : this.write(event, buf, start);
    if (end > buf.length) {
      this.slab = { buf: Buffer.allocUnsafe(Math.max(SLAB_BYTES, end - start)), pos: 0 };
      return this.encode(event);
    }
    this.slab.pos = end;
    return buf.subarray(start, end);
  }

  decode(bytes: Buffer, start = 0): Decoded<Event> {
    const body = start + SINGLE_OBJECT_HEADER_BYTES;
    if (body > bytes.length || bytes.readUInt16BE(start) !== SINGLE_OBJECT_MAGIC) {
      throw new BadEvent('the record is neither JSON nor Avro');
    }
    const [low, high] = this.fingerprint;
    if (bytes.readInt32LE(start + 2) === low && bytes.readInt32LE(start + 6) === high) return this.read(bytes, body);
    const { value, offset } = decodeBody<Event>(this.type, bytes, body, this.resolver(bytes.subarray(start, body)));
    // avsc gives instances of its own classes, which no comparison would take for the plain objects of today.
    return { value: this.read(this.encode(value), SINGLE_OBJECT_HEADER_BYTES).value, offset };
  }

  /** Events that lie end to end. `ends` is given where each one's bytes end. */
  decodeAll(bytes: Buffer, ends?: number[]): Event[] {
    const events: Event[] = [];
    for (let start = 0; start < bytes.length; ) {
      const { value, offset } = this.decode(bytes, start);
      events.push(value);
      ends?.push(offset);
      start = offset;
    }
    return events;
  }

  /** An event of today's schema, from past its header. */
  read(buf: Buffer, pos: number): Decoded<Event> {
    const tap = { buf, pos };
    try {
      return { value: this.compiled.read(tap), offset: tap.pos };
    } catch (error) {
      throw new BadEvent(`the Avro is corrupt: ${messageOf(error)}`);
    }
  }

  private resolver(header: Buffer): avro.Resolver {
    const name = header.toString('hex', 2);
    let resolver = this.resolvers.get(name);
    if (!resolver) {
      const writer = releasedTypes().find((old) => old.header.equals(header) && old.type.name === this.type.name);
      if (!writer)
        throw new UnknownSchema(
          `the record has the schema ${name}, which is no ${this.schema.name} that this release knows`,
        );
      resolver = this.type.createResolver(writer.type);
      this.resolvers.set(name, resolver);
    }
    return resolver;
  }
}

export function decodeBody<Event>(
  type: avro.Type,
  bytes: Buffer,
  start: number,
  resolver?: avro.Resolver,
): Decoded<Event> {
  let decoded: Decoded<Event>;
  try {
    decoded = type.decode(bytes, start, resolver);
  } catch (error) {
    throw new BadEvent(`the Avro is corrupt: ${messageOf(error)}`);
  }
  if (!(decoded.offset >= start)) throw new BadEvent('the Avro is corrupt: it ends early');
  return decoded;
}

const codecs = new WeakMap<z.ZodObject, Codec<unknown>>();

/** Compiled on first use, so that a command pays only for the schemas it meets. */
export function codecOf<Event>(definition: z.ZodObject & z.ZodType<Event>): Codec<Event> {
  let codec = codecs.get(definition);
  if (!codec) {
    codec = new Codec(definition);
    codecs.set(definition, codec);
  }
  return codec as Codec<Event>;
}

let released: AvroType[] | undefined;

function releasedTypes(): AvroType[] {
  const folder = join(packageRoot(), 'schemas', 'released');
  released ??= readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.avsc'))
    .map((file) => avroType(JSON.parse(readFileSync(join(folder, file), 'utf8'))));
  return released;
}
