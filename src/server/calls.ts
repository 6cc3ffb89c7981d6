import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { HTTPException } from 'hono/http-exception';
import * as z from 'zod';
import type { Sluice } from '../app/sluice.js';
import { UsageError } from '../runtime/errors.js';
import { ROUTE_LIST } from './api/routes.js';

const MAX_BODY_BYTES = 1024 * 1024;

const limited = bodyLimit({
  maxSize: MAX_BODY_BYTES,
  onError() {
    throw new HTTPException(413, { message: `the body is limited to ${MAX_BODY_BYTES / 1024} KiB` });
  },
});

/** The library, for the org that the request names. */
export function sluiceFor({ req }: Context, sluice: Sluice): Sluice {
  const org = req.query('org');
  return org ? sluice.forOrg(org) : sluice;
}

/** Serves each of the JSON calls. */
export function callRoutes(sluice: Sluice): Hono {
  const app = new Hono();
  for (const { method, path, operation } of ROUTE_LIST) {
    const { properties = {} } = z.toJSONSchema(operation.input, { io: 'input' });
    app.on(method, path.replace(/\{(\w+)\}/g, ':$1'), limited, async (c) => {
      const given = method === 'GET' ? fromQuery(c.req.queries(), properties) : await fromBody(c);
      const { data, error } = operation.input.safeParse({ ...given, ...c.req.param() });
      if (error) throw new UsageError(error.issues.slice(0, 5).map(problemOf).join('; '));
      // Only browsers send Origin, and only the board's own page gets this far.
      return c.json(await operation.run(sluiceFor(c, sluice), data, c.req.header('origin') ? 'web' : 'api'));
    });
  }
  return app;
}

function problemOf({ path, message }: z.core.$ZodIssue): string {
  return path.length > 0 ? `${path.join('.')}: ${message}` : message;
}

async function fromBody({ req }: Context): Promise<object> {
  const text = await req.text();
  const value = parsed(text.trim() || '{}');
  if (typeof value === 'object' && value !== null && !Array.isArray(value)) return value;
  throw new UsageError('the body must be a JSON object');
}

/** A query has only text, so each field's type says how to read it. An empty field is an absent one. */
function fromQuery(query: Record<string, string[]>, properties: Record<string, z.core.JSONSchema._JSONSchema>): object {
  const fields = Object.entries(query).filter(([name, texts]) => name !== 'org' && texts.some(Boolean));
  return Object.fromEntries(
    fields.map(([name, texts]) => {
      const property = properties[name];
      const type = typeof property === 'object' ? property.type : 'string';
      const text = texts.at(-1) as string;
      return [name, type === 'array' ? texts.join().split(',') : type === 'string' ? text : parsed(text)];
    }),
  );
}

/** What is not JSON stays text, for the schema to refuse by name. */
function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
