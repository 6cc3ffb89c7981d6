import * as z from 'zod';

type Convert = (value: unknown) => unknown;

/** Turns an event into what users see. It gives what `z.encode` gives, but skips validation, which costs far more. */
export function presenter<Definition extends z.ZodType>(definition: Definition) {
  return converterOf(definition) as (event: z.output<Definition>) => z.input<Definition>;
}

function converterOf(definition: z.core.$ZodType): Convert {
  if (definition instanceof z.ZodCodec) {
    return (value) => definition.def.reverseTransform(value, { value, issues: [] });
  }
  if (definition instanceof z.ZodNullable) {
    const inner = converterOf(definition.unwrap());
    return (value) => (value === null ? null : inner(value));
  }
  if (definition instanceof z.ZodArray) {
    const element = converterOf(definition.element);
    return (value) => (value as unknown[]).map(element);
  }
  if (definition instanceof z.ZodObject) {
    const fields = Object.entries<z.ZodType>(definition.shape).map(([name, field]) => ({
      name,
      convert: converterOf(field),
    }));
    return (value) => {
      const shown: Record<string, unknown> = {};
      for (const { name, convert } of fields) shown[name] = convert((value as Record<string, unknown>)[name]);
      return shown;
    };
  }
  return (value) => value;
}
