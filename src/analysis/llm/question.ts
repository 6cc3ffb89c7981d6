import * as z from 'zod';

/** One request for structured output. */
export interface Question<Value = unknown> {
  model: string;
  fallback: string | null;
  /** An object with every field required: use `.nullable()`. Its bounds and refinements are checked here, not sent. */
  schema: z.ZodType<Value>;
  /** The system message. A description of the schema is added to it. */
  instructions: string;
  /** The user message. Text from outside belongs here, as JSON. */
  data: string;
  /** A reasoning model's thoughts count too. */
  maxOutputTokens: number;
}

/** Some endpoints answer 400 to these. */
const BOUNDS = [
  ...['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf'],
  ...['minLength', 'maxLength', 'pattern', 'format', 'minItems', 'maxItems'],
];

const jsonSchemas = new WeakMap<z.ZodType, Record<string, unknown>>();

export function jsonSchemaOf(schema: z.ZodType): Record<string, unknown> {
  const known = jsonSchemas.get(schema);
  if (known) return known;
  const { $schema, ...made } = z.toJSONSchema(schema, {
    override({ jsonSchema }) {
      for (const keyword of BOUNDS) delete jsonSchema[keyword];
    },
  });
  jsonSchemas.set(schema, made);
  return made;
}

/** Some servers enforce a schema without showing it to the model, and some ignore it, so the prompt holds it too. */
export function messagesOf({ instructions, schema, data }: Question) {
  const format = `Answer with one JSON object that follows this schema:\n${JSON.stringify(jsonSchemaOf(schema))}`;
  return [
    { role: 'system' as const, content: `${instructions}\n\n${format}` },
    { role: 'user' as const, content: data },
  ];
}

export function modelsOf({ model, fallback }: Pick<Question, 'model' | 'fallback'>): string[] {
  return fallback === null || fallback === model ? [model] : [model, fallback];
}
