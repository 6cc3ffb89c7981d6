import * as z from 'zod';
import { asUsage } from '../../app/session.js';
import type { Sluice } from '../../app/sluice.js';
import { readTime } from '../../events/intake/times.js';
import type { Span } from '../../runtime/time.js';

/** One call, defined once for the HTTP route, the OpenAPI document, the MCP tool and the page's types. */
export interface Operation<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodObject = z.ZodObject> {
  summary: string;
  /** The query of a GET, or the JSON body of a POST, with any `{field}` of the path. */
  input: Input;
  output: Output;
  /** `origin` says where the call came from, for the record. */
  run(sluice: Sluice, input: z.output<Input>, origin: string): Promise<z.input<Output>>;
}

export function operation<Input extends z.ZodObject, Output extends z.ZodObject>(definition: Operation<Input, Output>) {
  return definition;
}

/** What a call names does not exist. */
export class NotFound extends Error {}

export const limit = (usual: number, most: number) => z.int().min(1).max(most).default(usual);

export const span = {
  since: z.string().optional().describe('An event time, such as 2026-03-24 or 2026-03-24T09:00:00Z.'),
  until: z.string().optional().describe('An event time. Exclusive.'),
};

export function spanOf({ since, until }: { since?: string; until?: string }): Span {
  return asUsage(() => ({
    sinceMs: readTime('since', since) ?? undefined,
    untilMs: readTime('until', until) ?? undefined,
  }));
}

export function hasText(search: string, ...texts: (string | null)[]): boolean {
  return texts.join('\n').toLowerCase().includes(search.trim().toLowerCase());
}
