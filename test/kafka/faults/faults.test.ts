import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, onTestFailed, onTestFinished } from 'vitest';
import { openKafkaLog } from '../../../src/runtime/kafka/kafka-log.js';
import { lagOf } from '../../../src/runtime/lag.js';
import { silentLogger } from '../../../src/runtime/logger.js';
import { STAGES, TOPIC_SPECS } from '../../../topology/stages.js';
import { scoring, startFakeLlm } from '../../support/fake-llm.js';
import { startCluster } from '../../support/kafka/cluster.js';
import { Deployment } from '../../support/kafka/deployment.js';
import { startFakeRegistry } from '../../support/kafka/fake-registry.js';
import { canStartKafka } from '../../support/kafka.js';
import { outsider } from '../../support/kafka-log.js';
import { scratch } from '../../support/sluice.js';
import { faultsIn, readOutcome } from './checker.js';
import { AT_LENGTH, awaitMember, awaitProgress, FAULTS, type Scene } from './faults.js';
import { seeded } from './random.js';
import { Traffic } from './traffic.js';

const { SLUICE_TEST_FAULTS, SLUICE_TEST_SEED: seed = '1' } = process.env;
const isLong = SLUICE_TEST_FAULTS === 'long';
const STAGE_NAMES = ['ingest', 'triage', 'analyze', ...(isLong ? ['sources'] : [])];
const PLAN: Record<keyof typeof FAULTS, [short: number, long: number]> = {
  'kill -9': [2, 42],
  'kill -9 and delete the state': [1, 10],
  'stop gracefully': [1, 3],
  'pause until a zombie': [2, 4],
  'rebalance during a restore': [1, 2],
  'registry outage': [1, 2],
  'kill -9 a broker': [0, 3],
};

async function setUp() {
  const [cluster, registry] = await Promise.all([startCluster({ nodes: isLong ? 3 : 1 }), startFakeRegistry()]);
  const home = scratch();
  const { brokers, nodes } = cluster;
  const deployments: Deployment[] = [];
  onTestFailed(() =>
    console.error(deployments.map(({ stage, output }) => `${stage}:\n${output.slice(-3000)}`).join('\n')),
  );
  onTestFinished(async () => {
    await Promise.all(deployments.map((deployment) => deployment.stop('SIGKILL')));
    await log.close();
    registry.close();
    await cluster.stop();
  });
  const log = await openKafkaLog({ brokers, prefix: '' }, TOPIC_SPECS, silentLogger);
  // One org's cards wait for a slow LLM, so faults and KILLs meet calls in flight.
  const llm = await startFakeLlm((call) => sleep(200, scoring(() => 0.5)(call)));
  const config = join(home, 'sluice.yaml');
  writeFileSync(config, JSON.stringify({ icp: 'Made-up customers', llm: llm.config }));
  const args = ['--brokers', brokers.join(), '--registry', registry.url, '--org', 'org-a', '--config', config];
  const env = { SLUICE_KAFKA_SESSION_TIMEOUT_MS: '3000', OPENAI_API_KEY: 'made-up' };
  const others = outsider(brokers);
  const scene: Scene = {
    log,
    prefix: '',
    nodes: [...nodes],
    registry,
    others,
    admin: await others.admin(),
    traffic: new Traffic(seed, log, registry),
    random: seeded(`faults ${seed}`),
    deploy(stage) {
      deployments.push(new Deployment(stage, join(home, String(deployments.length)), args, env).start());
      return deployments.at(-1);
    },
  };
  return { scene, brokers, deployments };
}

it.skipIf(!canStartKafka)(
  `ends every input exactly once through a ${isLong ? 'long' : 'short'} run of faults (seed ${seed})`,
  async () => {
    const { scene, brokers, deployments } = await setUp();
    const { log, traffic, random } = scene;
    const fleet = STAGE_NAMES.flatMap((stage) => [scene.deploy(stage), scene.deploy(stage)]);
    const stages = STAGES.filter(({ name }) => STAGE_NAMES.includes(name));
    const drain = () =>
      expect
        .poll(async () => (await lagOf(log, stages)).filter((lag) => lag.total).map((lag) => lag.byTopic), AT_LENGTH)
        .toEqual([]);

    let isFlowing = true;
    const flow = (async () => {
      for (let round = 0; isFlowing; round++) {
        await (round % 10 === 9 ? traffic.kill() : traffic.send(10));
        await sleep(50);
      }
    })();
    const left = Object.entries(PLAN).flatMap(([name, counts]) => Array(counts[isLong ? 1 : 0]).fill(name));
    try {
      while (left.length > 0) {
        const [name] = left.splice(random.below(left.length), 1);
        // The short run has too few faults to spread over every stage.
        const victim = random.pick(isLong ? fleet : fleet.slice(0, 4));
        await awaitMember(scene, victim, true);
        await awaitProgress(scene, victim.stage);
        await sleep(random.below(300));
        console.log(`${name} (${victim.stage}); ${left.length} to go, ${traffic.sent.length} sent`);
        await FAULTS[name](scene, victim);
      }
    } finally {
      isFlowing = false;
      await flow;
    }
    await drain();

    // First the stores that lived through it all, then stores built from the changelogs alone.
    await traffic.probe('survivors');
    await drain();
    await Promise.all(fleet.map((deployment) => deployment.stop('SIGTERM')));
    for (const stage of STAGE_NAMES) scene.deploy(stage);
    await traffic.probe('rebuilt');
    await drain();

    const outcome = await readOutcome(brokers, '');
    expect(faultsIn(outcome, traffic.sent, traffic.killed).slice(0, 20)).toEqual([]);
    expect(deployments.flatMap(({ crashes }) => crashes)).toEqual([]);
    expect(outcome['board-queue'].some((card) => card.analysis)).toBe(true);
    const tally = { inputs: traffic.sent.length, kills: traffic.killed.size, cards: outcome['board-queue'].length };
    if (isLong) console.log({ ...tally, deadLetters: outcome['dead-letters'].length });

    // The checker is not blind.
    for (const topic of ['signals', 'verdicts', 'board-queue', 'dead-letters']) {
      const last = outcome[topic].at(-1);
      for (const spoiled of [outcome[topic].slice(0, -1), [...outcome[topic], last]]) {
        expect(faultsIn({ ...outcome, [topic]: spoiled }, traffic.sent, traffic.killed)).not.toEqual([]);
      }
    }
  },
  isLong ? 3_600_000 : 400_000,
);
