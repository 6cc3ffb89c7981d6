import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { vi } from 'vitest';
import type { commandLine } from './cli.js';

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
