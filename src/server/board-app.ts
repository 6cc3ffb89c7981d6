import { Hono } from 'hono';
import type { AppParts } from './app.js';
import { callRoutes } from './calls.js';
import { ingestRoutes } from './ingest.js';
import { Live } from './live.js';
import { openApiDocument } from './openapi.js';
import { pageRoutes } from './page.js';

/** What `serve` adds to a follower: the page and the API. */
export function boardApp(parts: AppParts): Hono {
  const live = new Live(parts);
  let document: object | undefined;
  return new Hono()
    .route('/', pageRoutes())
    .route('/', ingestRoutes(parts))
    .route('/', callRoutes(parts.sluice))
    .get('/api/changes', (c) => live.stream(c, () => ({ event: 'changed', data: live.version })))
    .get('/openapi.json', (c) => c.json((document ??= openApiDocument())));
}
