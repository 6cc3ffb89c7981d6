import { readdirSync, readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { openRegistry } from '../../src/runtime/kafka/registry.js';
import { silentLogger } from '../../src/runtime/logger.js';
import { commandLine } from '../support/cli.js';
import { startApicurio } from '../support/kafka/apicurio.js';
import { run } from '../support/kafka/java.js';
import { pythonWithKafka } from '../support/kafka/python.js';
import { freshKafka } from '../support/kafka.js';
import { never } from '../support/log.js';

let registry, python;
beforeAll(async () => {
  [registry, python] = await Promise.all([startApicurio(), pythonWithKafka()]);
}, 600_000);
afterAll(() => registry?.stop());

async function setUp() {
  const { brokers, prefix } = await freshKafka();
  const env = { SLUICE_BROKERS: brokers.join(), SLUICE_PREFIX: prefix, SLUICE_REGISTRY: registry.url };
  const sluice = commandLine(env);
  await sluice.json('topology');
  const outside = async (program, ...args) => (await run(program, args, { env: { ...process.env, ...env } })).stdout;
  return { sluice, outside };
}

it('takes each example producer, and gives librdkafka cards that it decodes through Apicurio', async () => {
  const { sluice, outside } = await setUp();
  await outside(python, 'examples/producers/produce.py');
  await outside('sh', 'examples/producers/produce.sh');
  await outside(
    process.execPath,
    '--input-type=module',
    '--eval',
    readFileSync('examples/producers/produce.ts', 'utf8'),
  );

  expect(await sluice.json('run')).toMatchObject([{ signals: { in: 3, queued: 3 }, rejected: 0 }]);
  const names = ['kcat', 'python', 'typescript'];
  const urls = await outside(python, 'test/interop/consume.py');
  expect(urls.trim().split('\n').sort()).toEqual(names.map((name) => `https://example.com/${name}`));
  expect(await sluice.json('export', 'scan-events')).toMatchObject(names.map(() => ({ type: 'scan-completed' })));
  const { stdout } = await sluice.run('kills');
  for (const name of names) expect(stdout).toContain(`acme/${name}`);
});

it('counts once what librdkafka commits, with any codec and its own partitioner', async () => {
  const { sluice, outside } = await setUp();
  await outside(python, 'test/interop/produce.py');
  const [{ signals, rejected }] = await sluice.json('run');
  expect({ signals, rejected }).toEqual({
    signals: { in: 800, dropped: { 'ingest-dedup': 600 }, queued: 200 },
    rejected: 0,
  });
});

it('has schemas that Apicurio accepts, and hears its refusal of a breaking change', async () => {
  const client = openRegistry(registry.url, 'all.', silentLogger);
  for (const file of readdirSync('schemas').filter((name) => name.endsWith('.avsc'))) {
    const schema = JSON.parse(readFileSync(`schemas/${file}`, 'utf8'));
    expect(await client.lookUp(await client.register(schema.name, schema), never)).toMatchObject({
      name: expect.any(String),
    });
  }
  const signal = JSON.parse(readFileSync('schemas/Signal.avsc', 'utf8'));
  const broken = { ...signal, fields: [...signal.fields, { name: 'required', type: 'string' }] };
  await expect(client.register(signal.name, broken, never)).rejects.toThrow(/incompatible/i);
  expect(await client.lookUp(999_999, never)).toBeNull();
});
