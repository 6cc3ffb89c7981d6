import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { built, freePorts, JAVA_FLAGS, run } from './java.js';

const KAFKA_VERSION = '4.4.0';
const COPY_JARS = 'org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies';

interface ClusterOptions {
  nodes?: number;
  /** Broker properties that replace or add to the usual ones. */
  settings?(node: { port: number; controllerPort: number }): Record<string, string | number>;
  /** More arguments for `kafka-storage format`. */
  format?: string[];
  /** In place of the flags that keep the broker small, at the cost of its speed. */
  javaFlags?: string[];
}

export interface KafkaNode {
  address: string;
  start(): Promise<void>;
  /** `kill -9`. */
  kill(): Promise<void>;
}

/** The arguments that give `java` Kafka's broker and clients. */
export async function javaWithKafka(flags = JAVA_FLAGS, project = 'kafka') {
  const jars = `${await built(project, KAFKA_VERSION, [COPY_JARS])}/dependency/*`;
  return [...flags, '-Dorg.slf4j.simpleLogger.defaultLogLevel=warn', '-cp', jars];
}

/** Real Apache Kafka on loopback, from Apache's Maven artifacts. Most tests want the shared broker instead. */
export async function startCluster({ nodes: count = 1, settings, format = [], javaFlags }: ClusterOptions = {}) {
  const java = await javaWithKafka(javaFlags);
  const readiness = '-Dorg.slf4j.simpleLogger.log.kafka.server.KafkaRaftServer=info';
  const home = mkdtempSync(join(tmpdir(), 'sluice-kafka-'));
  const ports = await freePorts(count * 2);
  const controllerPorts = ports.splice(count);

  const prepare = async (port: number, id: number): Promise<KafkaNode> => {
    const controllerPort = controllerPorts[id];
    const properties = {
      'process.roles': 'broker,controller',
      'node.id': id,
      'controller.quorum.voters': controllerPorts.map((other, voter) => `${voter}@127.0.0.1:${other}`).join(),
      'controller.listener.names': 'CONTROLLER',
      listeners: `PLAINTEXT://127.0.0.1:${port},CONTROLLER://127.0.0.1:${controllerPort}`,
      'log.dirs': join(home, `data-${id}`),
      'auto.create.topics.enable': false,
      'offsets.topic.replication.factor': count,
      'offsets.topic.num.partitions': count,
      'transaction.state.log.replication.factor': count,
      'transaction.state.log.num.partitions': count,
      'transaction.state.log.min.isr': Math.min(count, 2),
      'transaction.abort.timed.out.transaction.cleanup.interval.ms': 1000,
      'group.initial.rebalance.delay.ms': 0,
      'group.min.session.timeout.ms': 1000,
      'log.cleaner.backoff.ms': 500,
      'log.cleaner.dedupe.buffer.size': 8 << 20,
      'log.index.size.max.bytes': 256 << 10,
      ...settings?.({ port, controllerPort }),
    };
    const [file, output] = [join(home, `${id}.properties`), join(home, `${id}.log`)];
    writeFileSync(
      file,
      Object.entries(properties)
        .map((entry) => entry.join('='))
        .join('\n'),
    );
    await run('java', [
      ...java,
      'kafka.tools.StorageTool',
      'format',
      '-t',
      'c2x1aWNlLXRlc3QtYnJva2',
      '-c',
      file,
      ...format,
    ]);

    let server: ChildProcess | undefined;
    const isRunning = () => server?.exitCode === null && server.signalCode === null;
    process.once('exit', () => server?.kill('SIGKILL'));
    return {
      address: `127.0.0.1:${port}`,
      async start() {
        const descriptor = openSync(output, 'w');
        server = spawn('java', [readiness, ...java, 'kafka.Kafka', file], {
          stdio: ['ignore', descriptor, descriptor],
        });
        while (!readFileSync(output, 'utf8').includes('Kafka Server started')) {
          if (!isRunning()) throw new Error(`Kafka did not start:\n${readFileSync(output, 'utf8').slice(-3000)}`);
          await sleep(100);
        }
      },
      async kill() {
        if (server && isRunning() && server.kill('SIGKILL')) await once(server, 'exit');
      },
    };
  };

  const nodes = await Promise.all(ports.map(prepare));
  await Promise.all(nodes.map((node) => node.start()));
  return {
    nodes,
    brokers: nodes.map((node) => node.address),
    async stop() {
      await Promise.all(nodes.map((node) => node.kill()));
      rmSync(home, { recursive: true, force: true });
    },
  };
}
