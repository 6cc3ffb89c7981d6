import { AssignerProtocol } from 'kafkajs';
import { describe, expect, it } from 'vitest';
import { freshKafka, hasKafka } from '../support/kafka.js';
import { openLog, outsider } from '../support/kafka-log.js';
import { hold, PATIENTLY, readTexts, write } from '../support/log.js';

describe.skipIf(!hasKafka)("a stage's group", () => {
  it('moves half the partitions to a newcomer, those it has stores for, and leaves the rest running', async () => {
    const kafka = await freshKafka();
    const first = hold(await openLog(kafka), 'stage');
    await expect.poll(first.partitions, PATIENTLY).toEqual([0, 1, 2, 3]);
    const second = hold(await openLog(kafka), 'stage', { warmPartitions: [0, 3] });
    await expect.poll(second.partitions, PATIENTLY).toEqual([0, 3]);
    expect(first.partitions()).toEqual([1, 2]);
    expect(first.granted.length).toBe(4);

    await second.stop();
    await expect.poll(first.partitions, PATIENTLY).toEqual([0, 1, 2, 3]);
    expect(first.granted.length).toBe(6);
  });

  it('takes everything from a passing command when a deployment arrives', async () => {
    const kafka = await freshKafka();
    const passing = hold(await openLog(kafka), 'stage', { isStandby: true });
    await passing.lease();
    const deployment = hold(await openLog(kafka), 'stage');
    await expect.poll(deployment.partitions, PATIENTLY).toEqual([0, 1, 2, 3]);
    expect(passing.partitions()).toEqual([]);
  });

  it('shows its offsets and its members to the usual tools', async () => {
    const kafka = await freshKafka();
    const groupId = `${kafka.prefix}stage`;
    const holder = hold(await openLog({ ...kafka, partitions: 2 }), 'stage');
    await (await holder.lease(0)).commit([], { in: 5, all: 2 });
    await (await holder.lease(1)).commit([write('out', ['a'], 1)], { in: 8, all: 1 });

    const admin = await outsider(kafka.brokers).admin();
    const offsets = async () =>
      (await admin.fetchOffsets({ groupId }))
        .flatMap(({ topic, partitions }) =>
          partitions.map(({ partition, offset }) => `${topic}/${partition}@${offset}`),
        )
        .sort();
    await expect.poll(offsets, PATIENTLY).toEqual(['all/0@2', 'in/0@5', 'in/1@8'].map((text) => kafka.prefix + text));
    const [{ members }] = (await admin.describeGroups([groupId])).groups;
    const { assignment } = AssignerProtocol.MemberAssignment.decode(members[0].memberAssignment);
    expect(assignment).toEqual({ [`${kafka.prefix}in`]: [0, 1] });
  });

  it('commits nothing of a transaction that failed in part, nor anything after it', async () => {
    const log = await openLog({ ...(await freshKafka()), partitions: 1 });
    const holder = hold(log, 'stage');
    const lease = await holder.lease();
    const keyless = { topic: 'changes', partition: 0, records: [{ key: null, value: Buffer.from('refused') }] };
    await expect(lease.commit([write('out', ['half']), keyless], { in: 1 })).rejects.toThrow('changes/0');
    await expect(lease.commit([write('out', ['more'])], { in: 2 })).rejects.toThrow();
    await holder.release(lease);
    await holder.lease();
    expect(await readTexts(log, 'out')).toEqual([]);
    expect(await log.settled('stage')).toEqual([{}]);
  });
});
