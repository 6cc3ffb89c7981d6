import { afterEach, beforeEach, expect, it } from 'vitest';
import { openRegistry } from '../../src/runtime/kafka/registry.js';
import { startFakeRegistry } from '../support/kafka/fake-registry.js';
import { never } from '../support/log.js';

const schema = { type: 'record', name: 'A', fields: [{ name: 'n', type: 'long', default: 1 }] };
let server, warnings;
const open = (url = server.url) => openRegistry(url, 'team.', { info() {}, warn: (fields) => warnings.push(fields) });

beforeEach(async () => {
  [server, warnings] = [await startFakeRegistry(), []];
});
afterEach(() => server.close());

it("registers under the topic's subject, and gives the schema back with its defaults", async () => {
  const id = await open().register('signals', schema);
  expect(server.requests[0].url).toBe('/subjects/team.signals-value/versions');
  expect(await open().lookUp(id, never)).toEqual(schema);
});

it('has no schema for an unknown id, or for one that is not Avro', async () => {
  expect(await open().lookUp(99, never)).toBeNull();
  expect(await open().lookUp(server.add({ schema: 'message A {}', schemaType: 'PROTOBUF' }), never)).toBeNull();
});

it.each(['reset', 401, 404, 503])('stalls a look-up through an outage (%s)', async (outage) => {
  const id = await open().register('signals', schema);
  server.outage = outage;
  const looking = open().lookUp(id, never);
  await expect.poll(() => warnings.length, { timeout: 10_000 }).toBeGreaterThan(1);
  server.outage = null;
  expect(await looking).toEqual(schema);
});

it("stalls a task's registration through an outage, but not through a refusal", async () => {
  server.outage = 'reset';
  const registering = open().register('signals', schema, never);
  await expect.poll(() => warnings.length).toBeGreaterThan(0);
  server.outage = null;
  expect(await registering).toBe(1);
  server.outage = 409;
  await expect(open().register('signals', schema, never)).rejects.toThrow('cannot register team.signals-value');
});

it('ends a stalled look-up when stopped', async () => {
  server.outage = 503;
  await expect(open().lookUp(1, AbortSignal.timeout(50))).rejects.toThrow();
});

it('sends the login in the URL, and never shows it', async () => {
  server.outage = 401;
  const error = await open(server.url.replace('//', '//key:s3cret%2F@')).register('signals', schema).catch(String);
  expect(server.requests[0].authorization).toBe(`Basic ${btoa('key:s3cret/')}`);
  expect(error).toContain('cannot register team.signals-value');
  expect(error).not.toContain('s3cret');
});

it('refuses what is not an http URL', () => {
  expect(() => open('localhost:8081')).toThrow('--registry takes an http or https URL');
});
