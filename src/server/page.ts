import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Hono } from 'hono';
import { etag } from 'hono/etag';
import { packageRoot } from '../runtime/package-root.js';

/** No other file is served, so no path from a request ever reaches the disk. */
const FILES = [
  { path: '/', file: 'index.html', type: 'text/html' },
  { path: '/main.js', file: 'main.js', type: 'text/javascript' },
  { path: '/main.css', file: 'main.css', type: 'text/css' },
  { path: '/icon.svg', file: 'icon.svg', type: 'image/svg+xml' },
];

/** The page holds no data, so it needs no token: it asks for one when the API does. */
export function pageRoutes(): Hono {
  const app = new Hono();
  for (const { path, file, type } of FILES) {
    const text = readFileSync(join(packageRoot(), 'dist', 'web', file), 'utf8');
    const headers = { 'Content-Type': `${type}; charset=utf-8`, 'Cache-Control': 'no-cache' };
    app.get(path, etag(), (c) => c.body(text, 200, headers));
  }
  return app;
}
