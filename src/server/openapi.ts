import * as z from 'zod';
import { packageVersion } from '../runtime/package-root.js';
import { BatchAnswer, EventInput } from './api/events.js';
import type { Operation } from './api/operation.js';
import { ROUTE_LIST } from './api/routes.js';

type Schema = z.core.JSONSchema.JSONSchema;

const Problem = z.object({ error: z.string() }).meta({ id: 'Problem' });
const TEXT = { schema: { type: 'string' } };
const ORG = { name: 'org', in: 'query', description: "Default: the server's org.", ...TEXT };
const OPEN = { security: [] };

export function openApiDocument(): object {
  const schemas: Record<string, unknown> = {};
  /** Schemas that have an id go to the document's components. */
  function schemaOf(definition: z.ZodType): Schema {
    const text = JSON.stringify(z.toJSONSchema(z.object({ definition }), { io: 'input' }));
    const { $defs, properties } = JSON.parse(text.replaceAll('#/$defs/', '#/components/schemas/'));
    Object.assign(schemas, $defs);
    return properties.definition;
  }
  const json = (definition: z.ZodType) => ({ 'application/json': { schema: schemaOf(definition) } });
  const answer = (description: string, definition: z.ZodType = Problem) => ({ description, content: json(definition) });
  const refused = { default: answer('Refused or failed. The error names the cause.') };

  function callOf(method: string, path: string, { summary, input, output }: Operation) {
    const isInPath = (name: string) => path.includes(`{${name}}`);
    const { properties = {}, required = [], ...rest } = schemaOf(input);
    const [outside, inside] = [true, false].map((wanted) =>
      Object.entries(properties).filter(([name]) => (method === 'GET' || isInPath(name)) === wanted),
    );
    const parameters = (outside ?? []).map(([name, schema]) => ({
      name,
      in: isInPath(name) ? 'path' : 'query',
      required: required.includes(name),
      description: (schema as Schema).description,
      schema,
    }));
    const schema = {
      ...rest,
      properties: Object.fromEntries(inside ?? []),
      required: required.filter((name) => !isInPath(name)),
    };
    return {
      summary,
      parameters: [...parameters, ORG],
      ...(inside?.length ? { requestBody: { required: true, content: { 'application/json': { schema } } } } : {}),
      responses: { 200: answer('Done.', output), ...refused },
    };
  }

  const streamOf = (summary: string, ...parameters: object[]) => ({
    summary,
    parameters,
    responses: { 200: { description: 'Server-sent events.', content: { 'text/event-stream': TEXT } }, ...refused },
  });
  const Health = z.object({ status: z.string(), reasons: z.array(z.string()).optional() });

  const routes: [method: string, path: string, description: object][] = [
    [
      'POST',
      '/api/events',
      {
        summary: 'Publish a batch of events, whole or not at all. Answers once it is durable.',
        parameters: [{ name: 'Idempotency-Key', in: 'header', description: 'Makes a retry safe.', ...TEXT }, ORG],
        requestBody: {
          required: true,
          description: 'A JSON array, JSON Lines, CSV or TSV, gzipped or not. The content tells which.',
          content: { ...json(z.array(EventInput)), 'application/x-ndjson': TEXT, 'text/csv': TEXT },
        },
        responses: {
          200: answer('Every row was published.', BatchAnswer),
          207: answer('The good rows were published, and the bad ones went to dead-letters.', BatchAnswer),
          409: answer('The key was already used for another batch.'),
          413: answer('The batch is too large.'),
          422: answer('Every row was bad, and went to dead-letters.', BatchAnswer),
          503: answer('Not acknowledged. Send it again with the same key.'),
          ...refused,
        },
      },
    ],
    ...ROUTE_LIST.map(({ method, path, operation }): [string, string, object] => [
      method,
      path,
      callOf(method, path, operation),
    ]),
    [
      'GET',
      '/api/map/builds/{id}/progress',
      streamOf(
        'Stream a `progress` event with the build whenever it moves on, until it ends.',
        { name: 'id', in: 'path', required: true, ...TEXT },
        ORG,
      ),
    ],
    ['GET', '/api/changes', streamOf('Stream a `changed` event whenever queries may have new answers.')],
    [
      'GET',
      '/healthz',
      { summary: 'Tell that the process is alive.', ...OPEN, responses: { 200: answer('Alive.', Health) } },
    ],
    [
      'GET',
      '/readyz',
      {
        summary: 'Tell whether the log answers and the stages run.',
        ...OPEN,
        responses: { 200: answer('Ready.', Health), 503: answer('Not ready.', Health) },
      },
    ],
    [
      'GET',
      '/metrics',
      {
        summary: 'Get Prometheus metrics.',
        responses: { 200: { description: 'The text format.', content: { 'text/plain': TEXT } }, ...refused },
      },
    ],
  ];

  const paths: Record<string, object> = {};
  for (const [method, path, description] of routes)
    paths[path] = { ...paths[path], [method.toLowerCase()]: { operationId: idOf(method, path), ...description } };
  return {
    openapi: '3.1.0',
    info: { title: 'Sluice', version: packageVersion() },
    // The token is needed only if the server has one.
    security: [{ token: [] }, {}],
    paths,
    components: { schemas, securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
  };
}

/** Such as getCardsById. */
function idOf(method: string, path: string): string {
  const words = path.replace('/api', '').replaceAll('{', 'by-').match(/\w+/g) ?? [];
  return method.toLowerCase() + words.map((word) => word[0]?.toUpperCase() + word.slice(1)).join('');
}
