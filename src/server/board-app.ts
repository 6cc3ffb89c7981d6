import { Hono } from 'hono';
import { buildWithId } from './api/map.js';
import type { AppParts } from './app.js';
import { callRoutes, sluiceFor } from './calls.js';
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
    .get('/api/map/builds/:id/progress', async (c) => {
      const sluice = sluiceFor(c, parts.sluice);
      // A stream cannot take back its 200, so an unknown id is refused first.
      const { id } = await buildWithId(sluice, c.req.param('id'));
      return live.stream(c, async () => {
        const data = await buildWithId(sluice, id);
        return { event: 'progress', data, isLast: data.status !== 'running' };
      });
    })
    .get('/openapi.json', (c) => c.json((document ??= openApiDocument())));
}
