import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, vi } from 'vitest';
import { commandLine } from './cli.js';

export const until = <Value>(check: () => Value | Promise<Value>) =>
  vi.waitFor(check, { timeout: 30_000, interval: 25 });

/** Starts `serve` or `run --follow`, and waits until it is ready. */
export async function startService(cli: ReturnType<typeof commandLine>, ...args: string[]) {
  const started = cli.start(...args);
  const url: string = await until(async () => {
    const url = /"url":"(.+?)"/.exec(started.output.stderr)?.[1];
    if (url && (await fetch(`${url}/readyz`)).ok) return url;
    throw new Error(`not ready: ${started.output.stderr}`);
  });
  return { ...started, url };
}

/** Unlike `fetch`, this sends any header, as a browser or a proxy may. */
export function send(url: string, headers: Record<string, string> = {}, body?: string) {
  return new Promise<{ status?: number; text: string }>((resolve, reject) => {
    request(url, { method: body === undefined ? 'GET' : 'POST', headers, agent: false }, async (response) =>
      resolve({ status: response.statusCode, text: await text(response) }),
    )
      .on('error', reject)
      .end(body);
  });
}

/** `sluice serve` on a free port, with the ways to call it. */
export async function serve(cli = commandLine(), ...args: string[]) {
  const service = await startService(cli, 'serve', '--port', '0', ...args);

  async function call(path: string, body?: unknown, headers: Record<string, string> = {}) {
    const sent = typeof body === 'string' || body instanceof Uint8Array ? body : JSON.stringify(body);
    const response = await fetch(service.url + path, {
      method: sent === undefined ? 'GET' : 'POST',
      body: sent,
      headers,
    });
    return { status: response.status, body: await response.json() };
  }
  const get = async (path: string) => (await call(path)).body;
  const settled = () =>
    until(async () => expect((await send(`${service.url}/metrics`)).text).not.toMatch(/^sluice_lag_offsets.* [1-9]/m));

  /** Publishes the events, and waits until they are processed. */
  async function feed(...events: object[]) {
    expect(await call('/api/events', events)).toMatchObject({ status: 200 });
    await settled();
  }
  return { ...service, cli, call, get, feed, settled };
}

/** Made-up signals, which rank in the order given. */
export function posts(...titles: string[]) {
  return titles.map((title, index) => ({
    source: 'blog',
    url: `https://blog.example/${encodeURIComponent(title)}`,
    title,
    analysis: { icpScore: 0.9 - index / 1000, brief: `About ${title}.` },
  }));
}
