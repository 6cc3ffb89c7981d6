import type avro from 'avsc';
import { BadEvent, messageOf, UsageError } from '../errors.js';
import type { LogRecord, SchemaRegistry } from '../log.js';
import { MAX_EVENT_BYTES, type Topic } from '../topic.js';
import { type AvroType, avroType } from './avro-type.js';
import { codecOf, decodeBody, UnknownSchema } from './codec.js';
import { SINGLE_OBJECT_MAGIC } from './fingerprint.js';

const CONFLUENT_MAGIC = 0;
const CONFLUENT_HEADER_BYTES = 5;
const utf8 = new TextDecoder('utf-8', { fatal: true });

/**
 * How events lie in records. Sluice writes Avro: in Confluent's format on public topics when there is a registry, else
 * as single objects, which a packed topic lays end to end. Outsiders may also write JSON.
 */
export class Wire {
  private readonly headers = new Map<Topic, Buffer>();
  /** Null where the registry has no such schema, or none that compiles. */
  private readonly writers = new Map<number, AvroType | null>();
  private readonly resolvers = new Map<string, avro.Resolver>();

  constructor(private readonly registry: SchemaRegistry | null = null) {}

  /** Must precede `headerOf` for these topics. */
  async prepareToWrite(topics: Topic[], stop?: AbortSignal): Promise<void> {
    for (const topic of topics) {
      if (!this.registry || !topic.isPublic || this.headers.has(topic)) continue;
      const header = Buffer.alloc(CONFLUENT_HEADER_BYTES, CONFLUENT_MAGIC);
      header.writeInt32BE(await this.registry.register(topic.name, codecOf(topic.definition).schema, stop), 1);
      this.headers.set(topic, header);
    }
  }

  headerOf(topic: Topic): Buffer {
    return this.headers.get(topic) ?? codecOf(topic.definition).header;
  }

  /** Must precede `read` for these records: it fetches the schemas that they name. */
  async prepareToRead(records: LogRecord[], stop: AbortSignal): Promise<void> {
    if (!this.registry) return;
    for (const { value } of records) {
      if (!value || !isConfluent(value) || this.writers.has(value.readInt32BE(1))) continue;
      const id = value.readInt32BE(1);
      this.writers.set(id, compiledOrNull(await this.registry.lookUp(id, stop)));
    }
  }

  /** The events in a record. Throws `BadEvent` for a record that no retry could make readable. `ends` is as for `decodeAll`. */
  read<Event>(topic: Topic<Event>, record: LogRecord, ends?: number[]): Event[] {
    const { value } = record;
    if (topic.intake) return [topic.intake(this.readForeign(topic, value), record.timestampMs)];
    if (!value) return [];
    if (isConfluent(value)) return [this.readRegistered(topic, value)];
    return codecOf(topic.definition).decodeAll(value, ends);
  }

  /** Whatever an outsider wrote, in its own shape: the topic's intake judges it. */
  private readForeign(topic: Topic, value: Buffer | null): unknown {
    if (!value?.length) throw new BadEvent('the record is empty');
    if (value.length > MAX_EVENT_BYTES)
      throw new BadEvent(`the event is over the limit of ${MAX_EVENT_BYTES / 1024} KiB`);
    if (isConfluent(value)) {
      const { type, header } = this.writerOf(value, BadEvent);
      const codec = codecOf(topic.definition);
      const isOwnSchema = header.equals(codec.header);
      return (isOwnSchema ? codec.read(value, CONFLUENT_HEADER_BYTES) : decodeBody(type, value, CONFLUENT_HEADER_BYTES))
        .value;
    }
    try {
      return value[0] === SINGLE_OBJECT_MAGIC >> 8
        ? codecOf(topic.definition).decode(value).value
        : JSON.parse(utf8.decode(value));
    } catch (error) {
      if (error instanceof BadEvent) throw error;
      throw new BadEvent(
        error instanceof UnknownSchema ? error.message : `the record is not JSON: ${messageOf(error)}`,
      );
    }
  }

  private readRegistered<Event>(topic: Topic<Event>, value: Buffer): Event {
    const { type } = codecOf(topic.definition);
    const writer = this.writerOf(value, this.registry ? BadEvent : UsageError);
    const pair = `${topic.name} ${value.readInt32BE(1)}`;
    let resolver = this.resolvers.get(pair);
    if (!resolver) {
      try {
        resolver = type.createResolver(writer.type);
      } catch (error) {
        throw new BadEvent(`the record's schema does not fit ${topic.name}: ${messageOf(error)}`);
      }
      this.resolvers.set(pair, resolver);
    }
    return decodeBody<Event>(type, value, CONFLUENT_HEADER_BYTES, resolver).value;
  }

  private writerOf(value: Buffer, Failure: new (message: string) => Error): AvroType {
    const id = value.readInt32BE(1);
    const writer = this.writers.get(id);
    if (writer) return writer;
    throw new Failure(
      this.registry
        ? `the registry has no Avro schema with id ${id}`
        : `the record names schema ${id} of a schema registry: give --registry`,
    );
  }
}

function isConfluent(value: Buffer): boolean {
  return value[0] === CONFLUENT_MAGIC && value.length >= CONFLUENT_HEADER_BYTES;
}

function compiledOrNull(schema: object | null): AvroType | null {
  try {
    return schema && avroType(schema);
  } catch {
    return null;
  }
}
