import * as z from 'zod';
import { iso } from '../time.js';

/*
 * An event is defined once, as a zod object built from these fields and from strings, numbers, booleans, enums, arrays
 * and `.nullable()`. Its output type is what stages see, its input type is what users see, and its Avro schema derives
 * from it.
 */

/** Epoch milliseconds to stages and in Avro; ISO 8601 to users. */
export const time = z.codec(z.iso.datetime(), z.int(), { decode: Date.parse, encode: iso });

/** JSON text to stages and in Avro; the value itself to users. */
export const json = z.codec(z.unknown(), z.string(), {
  decode: (value) => JSON.stringify(value),
  encode: (text): unknown => JSON.parse(text),
});

export function record<Shape extends z.ZodRawShape>(name: string, doc: string, shape: Shape) {
  return z.object(shape).meta({ title: name, description: doc });
}

export const Position = record('Position', 'Where an event lies in the log.', {
  topic: z.string(),
  partition: z.int(),
  offset: z.int(),
});
export type Position = z.output<typeof Position>;
