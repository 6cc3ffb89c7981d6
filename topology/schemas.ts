import { avroSchemaOf } from '../src/runtime/schema/avro-schema.js';
import { STAGES, TOPICS } from './stages.js';

/** What `schemas/` holds: the text of one file for each type of event, and of Avro state. */
export function schemaFiles(): Map<string, string> {
  const stored = [...TOPICS, ...STAGES.flatMap(({ stores }) => stores)];
  const schemas = stored.flatMap(({ definition }) => (definition ? avroSchemaOf(definition) : []));
  return new Map(
    schemas.map((schema) => [`${schema.name.replace('sluice.', '')}.avsc`, `${JSON.stringify(schema, null, 2)}\n`]),
  );
}
