import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import type { Log } from '../../../src/runtime/log.js';
import type { KafkaNode } from '../../support/kafka/cluster.js';
import type { Deployment } from '../../support/kafka/deployment.js';
import type { Traffic } from './traffic.js';

export const AT_LENGTH = { timeout: 120_000, interval: 100 };

export interface Scene {
  log: Log;
  prefix: string;
  traffic: Traffic;
  registry;
  nodes: KafkaNode[];
  /** Stock kafkajs clients. */
  others;
  admin;
  random;
  deploy(stage: string): Deployment;
}

/** Waits until each of the stage's tasks has committed again, so that the next fault meets it at work. */
export async function awaitProgress({ log }: Scene, stage: string) {
  const positions = async () => (await log.settled(stage)).map((offsets) => JSON.stringify(offsets));
  const before = await positions();
  const isAhead = async () => (await positions()).every((position, partition) => position !== before[partition]);
  await expect.poll(isAhead, AT_LENGTH).toBe(true);
}

/** Waits until the group is settled, with the process in it or out of it. */
export async function awaitMember({ admin, prefix }: Scene, { stage, pid }: Deployment, isIn: boolean) {
  const membership = async () => {
    const [{ state, members }] = (await admin.describeGroups([prefix + stage])).groups;
    return state === 'Stable' && members.some(({ clientId }) => clientId.endsWith(`-${pid}`)) === isIn;
  };
  await expect.poll(membership, AT_LENGTH).toBe(true);
}

export const FAULTS = {
  async 'kill -9'(_: Scene, victim: Deployment) {
    await victim.stop('SIGKILL');
    victim.start();
  },

  async 'kill -9 and delete the state'(_: Scene, victim: Deployment) {
    await victim.stop('SIGKILL');
    victim.deleteState();
    victim.start();
  },

  async 'stop gracefully'(_: Scene, victim: Deployment) {
    expect(await victim.stop('SIGTERM')).toBe(0);
    victim.start();
  },

  async 'pause until a zombie'(scene: Scene, victim: Deployment) {
    victim.signal('SIGSTOP');
    await awaitMember(scene, victim, false);
    await awaitProgress(scene, victim.stage);
    victim.signal('SIGCONT');
  },

  /** A restore cannot get past an open transaction, so one in each changelog partition holds it for the rebalance. */
  async 'rebalance during a restore'(scene: Scene, victim: Deployment) {
    const { others, prefix, log } = scene;
    const blocker = await (await others.producer(`${prefix}blocker`)).transaction();
    const messages = Array.from({ length: log.partitions }, (_, partition) => ({
      partition,
      key: '!offsets',
      value: '',
    }));
    await blocker.send({ topic: `${prefix}${victim.stage}-changelog`, messages });
    await FAULTS['kill -9 and delete the state'](scene, victim);
    await awaitMember(scene, victim, true);
    await sleep(1000);
    const newcomer = scene.deploy(victim.stage);
    await awaitMember(scene, newcomer, true);
    await sleep(1000);
    await newcomer.stop('SIGKILL');
    await blocker.abort();
  },

  async 'registry outage'({ registry, traffic }: Scene) {
    const asked = registry.requests.length;
    registry.outage = 'reset';
    traffic.changeSchema();
    await expect.poll(() => registry.requests.length, AT_LENGTH).toBeGreaterThan(asked + 10);
    registry.outage = null;
  },

  /** Each broker in turn. Where there are others, work must go on without it. */
  async 'kill -9 a broker'(scene: Scene, victim: Deployment) {
    const node = scene.nodes.shift() as KafkaNode;
    scene.nodes.push(node);
    await node.kill();
    if (scene.nodes.length > 1) await awaitProgress(scene, victim.stage);
    await node.start();
    const isInSync = async () => {
      const { topics } = await scene.admin.fetchTopicMetadata();
      return topics.every(({ partitions }) => partitions.every(({ isr, replicas }) => isr.length === replicas.length));
    };
    await expect.poll(isInSync, { ...AT_LENGTH, interval: 500 }).toBe(true);
  },
};
