import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { Hono } from 'hono';
import { messageOf, UsageError } from '../runtime/errors.js';
import { MINUTE_MS, SECOND_MS } from '../runtime/time.js';

export interface Listener {
  url: string;
  /** Takes no more requests, and gives those under way a few seconds to end. */
  close(): Promise<void>;
}

const GRACE_MS = 5 * SECOND_MS;
const SWEEP_MS = 20;
/** Longer than load balancers and clients keep an idle connection, so that they close it first and lose no request. */
const KEEP_ALIVE_MS = 75 * SECOND_MS;

export async function listen(app: Hono, host: string, port: number): Promise<Listener> {
  // Its faster Request and Response would replace the globals that the service clients rely on.
  const answer = getRequestListener(app.fetch, { overrideGlobalObjects: false, autoCleanupIncoming: false });
  const limits = { requestTimeout: 2 * MINUTE_MS, keepAliveTimeout: KEEP_ALIVE_MS };
  const server = createServer(limits, (request, response) => {
    // The rest of a refused body is thrown away as it comes. Hanging up would lose the refusal, or the next request.
    response.once('finish', () => request.removeAllListeners('data').removeAllListeners('readable').resume());
    void answer(request, response);
  });
  await once(server.listen(port, host), 'listening').catch((error: NodeJS.ErrnoException) => {
    const cause = error.code === 'EADDRINUSE' ? 'the port is in use; choose another with --port' : messageOf(error);
    throw new UsageError(`cannot listen on ${host}:${port}: ${cause}`);
  });
  const bound = server.address() as AddressInfo;
  const name = ['0.0.0.0', '::'].includes(bound.address) ? 'localhost' : bound.address;
  let closing: Promise<void> | undefined;
  return {
    url: `http://${isIPv6(name) ? `[${name}]` : name}:${bound.port}`,
    close: () => (closing ??= close(server)),
  };
}

async function close(server: Server): Promise<void> {
  const sweep = setInterval(() => server.closeIdleConnections(), SWEEP_MS);
  const deadline = setTimeout(() => server.closeAllConnections(), GRACE_MS);
  await once(server.close(), 'close');
  clearInterval(sweep);
  clearTimeout(deadline);
}
