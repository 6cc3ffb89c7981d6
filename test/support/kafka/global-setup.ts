import { once } from 'node:events';
import { createServer } from 'node:http';
import type { TestProject } from 'vitest/node';
import { startCluster } from './cluster.js';
import { hasJavaAndMaven } from './java.js';

/** Serves the address of the run's one broker, and starts it only when a test first asks. */
export default async function setup(project: TestProject) {
  const given = process.env.SLUICE_TEST_BROKERS;
  const canStartKafka = hasJavaAndMaven();
  if (!canStartKafka) {
    const which = given ? 'that start a broker of their own' : 'on Kafka';
    const message = `Java 17 and Maven are needed for the tests ${which}`;
    if (process.env.CI) throw new Error(message);
    console.warn(`\n${message}, which are SKIPPED. SLUICE_TEST_BROKERS names a broker that is already running.\n`);
  }

  let starting: ReturnType<typeof startCluster> | undefined;
  const server = createServer(async (_, response) => {
    try {
      if (!given) starting ??= startCluster();
      response.end(given ?? (await starting)?.brokers.join());
    } catch (error) {
      response.writeHead(500).end(String(error));
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  project.provide('canStartKafka', canStartKafka);
  project.provide('kafkaStarter', `http://127.0.0.1:${server.address().port}`);

  return async () => {
    server.close();
    await (await starting?.catch(() => undefined))?.stop();
  };
}
