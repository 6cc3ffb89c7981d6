import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export interface Received {
  method: string;
  path: string;
  headers: IncomingHttpHeaders;
  text: string;
}

export interface Served {
  status?: number;
  headers?: Record<string, string>;
  /** Text and bytes are sent as they are, and anything else as JSON. */
  body?: unknown;
  /** Sends the headers and the body, and never ends. */
  isEndless?: boolean;
}

/** An HTTP server on 127.0.0.1 that lasts until the test ends. */
export async function serveOnLoopback(handle: (request: Received) => Served | Promise<Served>) {
  const received: Received[] = [];
  const server = createServer(async (request, response) => {
    const { method = '', url: path = '', headers } = request;
    const seen = { method, path, headers, text: await text(request).catch(() => '') };
    received.push(seen);
    const { status = 200, body = '', isEndless, headers: own } = await handle(seen);
    const isText = typeof body === 'string' || Buffer.isBuffer(body);
    response.writeHead(status, { 'content-type': isText ? 'text/plain' : 'application/json', ...own });
    response.write(isText ? body : JSON.stringify(body));
    if (!isEndless) response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => void server.close().closeAllConnections();
  onTestFinished(close);
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, received, close };
}
