import { expect } from 'vitest';
import type { DeliveryRequest } from '../../src/delivery/jobs.js';
import type { LogRecord } from '../../src/runtime/log.js';
import { Partitioner } from '../../src/runtime/partitioner.js';
import type { Stage } from '../../src/runtime/stage.js';
import { State } from '../../src/runtime/state/state.js';
import type { Change } from '../../src/runtime/state/stores.js';
import { type Count, deadLetters, receipts } from '../../src/runtime/system-topics.js';
import { Consumer } from '../../src/runtime/task/consumer.js';
import type { Item } from '../../src/runtime/task/processor.js';
import type { Topic } from '../../src/runtime/topic.js';
import { Outbox } from '../../src/runtime/wire/outbox.js';
import { STAGES } from '../../topology/stages.js';
import { boardQueue, cards, mapVerdicts, scans, sourceHealth, sources, verdicts } from '../../topology/topics.js';
import { MemoryStore } from '../support/memory-store.js';
import type { World } from './world.js';

type Placed = Pick<LogRecord, 'value'> & { topic: string; partition: number; key: unknown };

function eventsIn<Event>({ wire }: World, topic: Topic<Event>, records: Placed[]): Event[] {
  const own = records.filter((record) => record.topic === topic.name).sort((a, b) => a.partition - b.partition);
  const latest = () => [...new Map(own.map((record) => [String(record.key), record]))].sort().map(([, last]) => last);
  return (topic.isCompacted ? latest() : own).flatMap((record) =>
    wire.read(topic, { ...record, timestampMs: Date.parse('2100') } as LogRecord),
  );
}

function totalsOf(counts: Omit<Count, 'hour'>[]) {
  const totals: Record<string, number> = {};
  for (const { org, name, amount } of counts) totals[`${org} ${name}`] = (totals[`${org} ${name}`] ?? 0) + amount;
  return totals;
}

function rowsOf({ stores }: Stage, changes: Change[]) {
  const isRow = (key: string) => stores.some(({ kind, name }) => kind === 'table' && key.startsWith(`${name}/`));
  const latest = new Map(changes.map(({ key, value }) => [String(key), value?.toString('latin1')]));
  return Object.fromEntries([...latest].filter(([key, value]) => value && isRow(key)));
}

/** Each task, run once without a break over its inputs in the order that its receipts give, writes just what it wrote. */
export async function expectExactlyOnce(world: World): Promise<void> {
  for (const stage of STAGES)
    for (let partition = 0; partition < world.log.partitions; partition++) await checkTask(world, stage, partition);
}

async function checkTask(world: World, stage: Stage, partition: number): Promise<void> {
  const { log, wire } = world;
  const task = `${stage.name}-${partition}`;
  const written = log.history.filter(({ writer }) => writer === task);
  const commits = eventsIn(world, receipts, written);
  const partitioner = new Partitioner(log.partitions);
  const outbox = new Outbox(wire, partitioner, partition);
  const counts: Omit<Count, 'hour'>[] = [];
  const sink = {
    emit: (topic, event) => outbox.add(topic, event),
    count: (org, name, _, amount) => void counts.push({ org, name, amount }),
  };
  const state = await State.open(stage.stores, new MemoryStore());
  const consumer = new Consumer({ stage, partition, partitioner, wire, state, sink });

  const unread = new Map(
    stage.inputs.map((input) => {
      const cursor = { topic: input.topic.name, partition: input.topic.isBroadcast ? 0 : partition, from: 0 };
      const { records, end } = log.read(cursor, Number.POSITIVE_INFINITY);
      expect(log.settled.get(task)[cursor.topic] ?? 0, `${task} has settled ${cursor.topic}`).toBe(end);
      return [cursor.topic, { input, records, next: 0 }];
    }),
  );
  const opened = new Map<LogRecord, { items: Item[]; taken: number }>();
  for (const { topic, from, to, through } of commits.flatMap(({ ranges }) => ranges)) {
    const left = unread.get(topic);
    if (through !== null) {
      const pack = left.records.find(({ offset }) => offset === from);
      if (!pack || pack !== left.records.find(({ key }) => key.equals(pack.key)))
        expect.fail(`${task} repeats ${topic}@${from}, or takes it before an earlier pack of its writer`);
      const { items, taken } = opened.get(pack) ?? { items: consumer.unpack(left.input, pack), taken: 0 };
      expect(through).toBeGreaterThan(taken);
      await consumer.process(left.input, items.slice(taken, through));
      opened.set(pack, { items, taken: through });
      if (through === items.length) left.records.splice(left.records.indexOf(pack), 1);
      continue;
    }
    if (from < left.next || !(left.records[0]?.offset >= from))
      expect.fail(`${task} repeats or skips ${topic}@${from}`);
    const past = left.records.findIndex(({ offset }) => offset >= to);
    await consumer.consume(left.input, left.records.splice(0, past < 0 ? left.records.length : past));
    left.next = to;
  }
  expect([...unread.values()].flatMap(({ records }) => records)).toEqual([]);

  const unbroken = outbox
    .take()
    .flatMap(({ records, ...shard }) => records.map(({ key, value }) => ({ ...shard, key, value })));
  for (const topic of stage.outputs.filter((each) => each !== receipts))
    expect(eventsIn(world, topic, written), `${task} on ${topic.name}`).toEqual(eventsIn(world, topic, unbroken));
  expect(totalsOf(commits.flatMap((receipt) => receipt.counts))).toEqual(totalsOf(counts));
  const changelog = written.filter(({ topic }) => topic === stage.changelog.name);
  expect(rowsOf(stage, changelog as Change[]), `the state of ${task}`).toEqual(rowsOf(stage, state.seal()));
}

/** What users get from a run. Offsets are left out, since aborted commits shift them. */
export function outcomeOf(world: World) {
  const { history } = world.log;
  const show = (event: unknown) =>
    JSON.stringify(event, (key, value) => (/^(position|offset)$/.test(key) ? undefined : value));
  const shown = (topic: Topic) => eventsIn(world, topic, history).map(show).sort();
  const counts = eventsIn(world, receipts, history).flatMap((receipt) => receipt.counts);
  const sent = [...world.calls.values()].flatMap(({ service, request }) => {
    const { org, name, job } = request as DeliveryRequest;
    return service === 'delivery' && job.action === 'send' ? job.items.map(({ id }) => `${org} ${name} ${id}`) : [];
  });
  return {
    cards: shown(cards),
    queue: shown(boardQueue),
    verdicts: shown(verdicts),
    scans: shown(scans),
    health: shown(sourceHealth),
    candidates: shown(mapVerdicts),
    sources: shown(sources),
    deadLetters: shown(deadLetters),
    // How many signals share a call depends on when they arrive.
    totals: totalsOf(counts.filter(({ name }) => !name.endsWith('.calls'))),
    sent: sent.sort(),
  };
}
