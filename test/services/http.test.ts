import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { boundedFetch, retryAfterMs } from '../../src/services/http.js';
import { serveOnLoopback } from '../support/loopback.js';

it('sends the credentials in a URL as basic authentication', async () => {
  const server = await serveOnLoopback(() => ({ body: 'hello' }));
  const reply = await boundedFetch(server.url.replace('//', '//ann:p%40ss@'));
  expect([await reply.text(), reply.url]).toEqual(['hello', `${server.url}/`]);
  expect(server.received[0].headers.authorization).toBe(`Basic ${btoa('ann:p@ss')}`);
});

it('gives up on a body that never ends', async () => {
  const { url } = await serveOnLoopback(() => ({ body: 'start', isEndless: true }));
  await expect(boundedFetch(url, {}, { timeoutMs: 100 })).rejects.toThrow('did not answer within 0.1 s');
});

it('refuses a body over the limit, counted once it is unpacked', async () => {
  const body = gzipSync(Buffer.alloc(2 * 2 ** 20));
  const { url } = await serveOnLoopback(() => ({ body, headers: { 'content-encoding': 'gzip' } }));
  await expect(boundedFetch(url, {}, { maxBytes: 2 ** 20 })).rejects.toThrow('more than the limit of 1 MiB');
});

it('names only the host when it cannot connect', async () => {
  const server = await serveOnLoopback(() => ({}));
  server.close();
  await expect(boundedFetch(`${server.url}/secret?token=secret`)).rejects.toThrow(
    /^127\.0\.0\.1:\d+ could not be reached: ECONNREFUSED$/,
  );
});

it.each([
  ['90', 90_000],
  ['Thu, 01 Jan 1970 00:01:00 GMT', 60_000],
  ['soon', null],
])('reads a Retry-After of %s', (value, waitMs) => {
  expect(retryAfterMs(new Headers({ 'retry-after': value }), 0)).toBe(waitMs);
});
