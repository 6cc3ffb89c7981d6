import { Hono, type MiddlewareHandler } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { routePath } from 'hono/route';
import { secureHeaders } from 'hono/secure-headers';
import type { Sluice } from '../app/sluice.js';
import { messageOf, UsageError } from '../runtime/errors.js';
import type { Logger } from '../runtime/logger.js';
import { guard } from './access.js';
import { NotFound } from './api/operation.js';
import { type Monitor, patiently } from './monitor.js';

export interface AppParts {
  sluice: Sluice;
  /** Those that this process runs. Default: all. */
  stages?: string[];
  monitor: Monitor;
  logger: Logger;
  token: string | null;
  /** Aborted when the process begins to stop. */
  stop: AbortSignal;
}

const OWN = ["'self'"];
const NONE = ["'none'"];
const HEADERS = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: OWN,
    styleSrc: OWN,
    imgSrc: OWN,
    connectSrc: OWN,
    baseUri: NONE,
    formAction: NONE,
    frameAncestors: NONE,
    requireTrustedTypesFor: ["'script'"],
  },
  xFrameOptions: 'DENY',
  // That is for whatever ends TLS to promise.
  strictTransportSecurity: false,
});

/** What every process that keeps running serves. Probes need no token, so they name no org and give no figure. */
export function operatorApp({ sluice, stages, monitor, logger, token, stop }: AppParts): Hono {
  const statuses = patiently(() => sluice.status(stages));
  const app = new Hono().use(reporter(monitor, logger), HEADERS);
  app.use('/metrics', guard(token)).use('/api/*', guard(token));

  app.get('/healthz', (c) => c.json({ status: 'ok' }));
  app.get('/readyz', async (c) => {
    const reasons = stop.aborted ? ['it is stopping'] : monitor.obstacles(await statuses());
    return reasons.length === 0 ? c.json({ status: 'ready' }) : c.json({ status: 'not ready', reasons }, 503);
  });
  app.get('/metrics', async (c) =>
    c.body(await monitor.metrics.render(await statuses()), 200, {
      'Content-Type': monitor.metrics.registry.contentType,
    }),
  );

  app.notFound((c) => c.json({ error: 'there is no such route' }, 404));
  app.onError((error, c) => {
    if (error instanceof HTTPException) return c.json({ error: error.message }, error.status);
    if (error instanceof NotFound) return c.json({ error: error.message }, 404);
    if (error instanceof UsageError) return c.json({ error: error.message }, 400);
    logger.warn({ route: routePath(c, -1), cause: messageOf(error) }, 'a request failed');
    return c.json({ error: "the request failed; the server's log has the cause" }, 500);
  });
  return app;
}

/** Reports the route's pattern, never the URL, which holds whatever a client put there. Quiet about good reads. */
function reporter({ metrics }: Monitor, logger: Logger): MiddlewareHandler {
  return async (c, next) => {
    const startedMs = performance.now();
    c.header('Cache-Control', 'no-store');
    await next();
    const ms = performance.now() - startedMs;
    const request = { method: c.req.method, route: routePath(c, -1), status: c.res.status };
    metrics.observeRequest(request, ms);
    const isRefusal = request.status >= 400 && request.route !== '/readyz';
    if (isRefusal || request.method === 'POST') logger.info({ ...request, ms: Math.round(ms) }, 'request');
  };
}
