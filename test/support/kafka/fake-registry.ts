import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

/** The three calls of a schema registry that Sluice makes, with outages on demand. */
export async function startFakeRegistry() {
  const server = createServer(async (request, response) => {
    const answer = (status: number, body: unknown) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    registry.requests.push({ url: request.url, authorization: request.headers.authorization });
    if (registry.outage === 'reset') return request.socket.destroy();
    if (registry.outage) return answer(registry.outage, { message: 'out of order' });
    if (request.url === '/subjects') return answer(200, []);
    if (request.method === 'POST') return answer(200, { id: registry.add(JSON.parse(await text(request))) });
    const found = registry.schemas[Number(request.url?.split('/').at(-1)) - 1];
    return found ? answer(200, found) : answer(404, { error_code: 40403, message: 'Schema not found' });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const registry = {
    url: `http://127.0.0.1:${server.address().port}`,
    outage: null as number | 'reset' | null,
    requests: [],
    schemas: [],
    add: (entry: { schema: string; schemaType?: string }) =>
      registry.schemas.findIndex(({ schema }) => schema === entry.schema) + 1 || registry.schemas.push(entry),
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
  return registry;
}
