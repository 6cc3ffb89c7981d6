import type * as z from 'zod';
import type { TopicSpec } from './log.js';

/** The largest event that a user may write. */
export const MAX_EVENT_BYTES = 256 * 1024;

export interface Topic<Event = unknown> extends TopicSpec {
  definition: z.ZodObject & z.ZodType<Event>;
  /** Meant for outside tools too: with a schema registry, its records are in Confluent's wire format. */
  isPublic: boolean;
  /** Many events a record, for speed. Only Sluice reads such a topic; `export` unpacks it. */
  isPacked: boolean;
  /** For a compacted topic of small events that change often: a commit writes only the last event of each key. */
  isCoalesced?: boolean;
  /** The text whose hash picks the partition. Without it an event stays in the partition of the task that wrote it. */
  route?(event: Event): string;
  /** The record's key, where that is not the route. */
  key?(event: Event): string;
  /**
   * Present where outsiders may write. Makes an event of whatever they sent, as JSON or Avro, or throws `BadEvent`.
   * `nowMs` is when it was published.
   */
  intake?(row: unknown, nowMs: number): Event;
}

type Options<Event> = Partial<Omit<Topic<Event>, 'name' | 'definition'>>;

export function topic<Event>(
  name: string,
  definition: z.ZodObject & z.ZodType<Event>,
  options: Options<NoInfer<Event>> = {},
): Topic<Event> {
  return { name, definition, isBroadcast: false, isCompacted: false, isPublic: false, isPacked: false, ...options };
}
