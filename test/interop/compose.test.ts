import { expect, it, onTestFinished } from 'vitest';
import { STAGES } from '../../topology/stages.js';
import { commandLine } from '../support/cli.js';
import { startFakeRegistry } from '../support/kafka/fake-registry.js';
import { freePorts, run } from '../support/kafka/java.js';
import { freshKafka } from '../support/kafka.js';
import { PATIENTLY } from '../support/log.js';

async function composeServices() {
  const args = ['--profile', 'board', 'config', '--format', 'json'];
  const hasPlugin = await run('docker', ['compose', 'version']).then(Boolean, () => false);
  const { stdout } = await (hasPlugin ? run('docker', ['compose', ...args]) : run('docker-compose', args));
  return JSON.parse(stdout).services;
}

it('has a service for each stage, and publishes ports only on loopback', async () => {
  const services = await composeServices();
  const followers = Object.values(services).filter(({ command }) => command?.includes('--follow'));
  expect(followers.map(({ command }) => command[2]).sort()).toEqual(STAGES.map(({ name }) => name).sort());
  const hosts = Object.values(services).flatMap(({ ports = [] }) => ports.map((port) => port.host_ip));
  expect([...new Set(hosts)]).toEqual(['127.0.0.1']);
});

it("runs the services' own commands and health checks as plain processes", async () => {
  const [services, { brokers, prefix }, registry] = await Promise.all([
    composeServices(),
    freshKafka(),
    startFakeRegistry(),
  ]);
  onTestFinished(() => registry.close());
  const env = { SLUICE_BROKERS: brokers.join(), SLUICE_PREFIX: prefix, SLUICE_REGISTRY: registry.url };
  const sluice = commandLine(env);
  expect((await sluice.run(...services.topology.command)).status).toBe(0);

  const ports = await freePorts(STAGES.length);
  const running = STAGES.map(({ name }, index) => {
    const { command, healthcheck } = services[name];
    const own = { ...env, SLUICE_PORT: String(ports[index]), SLUICE_DATA: sluice.folder };
    const check = healthcheck.test.slice(2).map((word) => word.replaceAll('$$', '$'));
    const isHealthy = () => run(process.execPath, check, { env: own }).then(Boolean, () => false);
    return { isHealthy, ...commandLine(own).start(...command) };
  });
  for (const { isHealthy } of running) await expect.poll(isHealthy, { timeout: 90_000, interval: 500 }).toBe(true);

  await sluice.json('publish', sluice.file('one.jsonl', [{ source: 'feed', url: 'https://example.com/a' }]));
  await expect.poll(() => sluice.json('board'), PATIENTLY).toMatchObject([{ url: 'https://example.com/a' }]);
  for (const { child } of running) child.kill('SIGTERM');
  for (const { ended } of running) expect((await ended).status).toBe(0);
  expect(await running[0].isHealthy()).toBe(false);
}, 180_000);
