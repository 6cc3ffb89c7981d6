import { avroSchemaOf } from '../src/runtime/schema/avro-schema.js';
import { TOPICS } from './stages.js';

/** What `schemas/` holds: the text of one file for each event type. */
export function schemaFiles(): Map<string, string> {
  const schemas = TOPICS.map(({ definition }) => avroSchemaOf(definition));
  return new Map(
    schemas.map((schema) => [`${schema.name.replace('sluice.', '')}.avsc`, `${JSON.stringify(schema, null, 2)}\n`]),
  );
}
