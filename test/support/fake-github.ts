import { hash } from 'node:crypto';
import { type Received, type Served, serveOnLoopback } from './loopback.js';

type Route = unknown | ((query: URLSearchParams, request: Received) => unknown);

/** What a route gives in place of data, to answer with a status or headers of its own. */
export class Raw {
  constructor(readonly served: Served) {}
}

export function rateLimited(resetAtMs: number): Raw {
  const headers = { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': String(Math.ceil(resetAtMs / 1000)) };
  return new Raw({ status: 403, headers, body: { message: 'API rate limit exceeded' } });
}

/**
 * GitHub's REST API on loopback. `routes` maps a lower-case path to its data, or to a function of the query, and may
 * be changed while it runs. Lists are paged, wrapped under `/search/`, and given ETags, as GitHub does.
 */
export async function fakeGitHub(routes: Record<string, Route> = {}) {
  const server = await serveOnLoopback(async (request) => {
    const url = new URL(request.path, `http://${request.headers.host}`);
    const route = routes[url.pathname.toLowerCase()];
    const data = typeof route === 'function' ? await route(url.searchParams, request) : route;
    if (data === undefined) return { status: 404, body: { message: 'Not Found' } };
    if (data instanceof Raw) return data.served;
    const { body, link } = Array.isArray(data) ? pageOf(data, url) : { body: data, link: null };
    const etag = `"${hash('sha1', JSON.stringify(body))}"`;
    if (request.headers['if-none-match'] === etag) return { status: 304, headers: { etag } };
    return { body, headers: { etag, ...(link && { link }) } };
  });
  return { ...server, routes };
}

function pageOf(all: unknown[], url: URL) {
  const size = Math.min(100, Number(url.searchParams.get('per_page') ?? 30));
  const page = Number(url.searchParams.get('page') ?? 1);
  const items = all.slice((page - 1) * size, page * size);
  const next = new URL(url);
  next.searchParams.set('page', String(page + 1));
  return {
    body: url.pathname.startsWith('/search/') ? { total_count: all.length, incomplete_results: false, items } : items,
    link: page * size < all.length ? `<${next}>; rel="next"` : null,
  };
}
