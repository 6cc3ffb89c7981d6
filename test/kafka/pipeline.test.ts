import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { ConfigResourceTypes } from 'kafkajs';
import { describe, expect, it, onTestFinished } from 'vitest';
import { openKafkaLog } from '../../src/runtime/kafka/kafka-log.js';
import { settingsOf } from '../../src/runtime/kafka/topic-settings.js';
import { silentLogger } from '../../src/runtime/logger.js';
import { stageNamed, TOPIC_SPECS } from '../../topology/stages.js';
import { backfill } from '../support/backfill.js';
import { commandLine } from '../support/cli.js';
import { freshKafka, hasKafka } from '../support/kafka.js';
import { outsider } from '../support/kafka-log.js';
import { PATIENTLY, readAll } from '../support/log.js';
import { allCards, exported, hour, open, scratch } from '../support/sluice.js';

const signal = (page: number, source = 'one', at = hour(1)) => ({ source, at, url: `https://example.com/${page}` });
const pages = (count: number, source?: string, at?: string) =>
  Array.from({ length: count }, (_, page) => signal(page, source, at));

it('draws the stages without opening a log', async () => {
  const { stdout, status } = await commandLine().run('topology', '--draw', '--brokers', 'nameless');
  expect(status).toBe(0);
  expect(stdout).toContain('topic_signals --> stage_ingest');
  expect(stdout).toContain('topic_kill_decisions -.-> stage_triage');
});

it('refuses partitions for the embedded log', async () => {
  expect(await commandLine().run('topology', '--partitions', '4')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--brokers'),
  });
});

describe.skipIf(!hasKafka)('the pipeline on Kafka', () => {
  it('gives the funnel and the board that the embedded log does', async () => {
    const events = [
      { type: 'source-score', source: 'dry', score: 0.05, at: hour(0) },
      ...['dry', 'one', 'one', 'two'].map((source) => ({ type: 'scan-request', source, at: hour(1) })),
      ...pages(20),
      { type: 'decision', subject: signal(3).url, decision: 'KILL', at: hour(2) },
      ...pages(10, 'one', hour(3)),
      ...pages(30, 'two', hour(4)),
    ];
    const outcomes = [];
    for (const args of [[], (await freshKafka()).args]) {
      const sluice = commandLine();
      const [{ sources, signals }] = await sluice.json('run', sluice.file('events.jsonl', events), ...args);
      const cards = await sluice.json('board', '--all', ...args);
      outcomes.push({
        sources,
        signals,
        cards: cards.map(({ id, status, sightingCount }) => [id, status, sightingCount]).sort(),
      });
    }
    expect(outcomes[1]).toEqual(outcomes[0]);
    expect(outcomes[1].signals).toEqual({
      in: 60,
      dropped: { 'kill-list': 2, 'ingest-dedup': 9, session: 19 },
      queued: 30,
    });
  });

  it('gives a backfill the cards that the embedded log does, and replays it as it ran', async () => {
    const outcomes = [];
    for (const args of [[], (await freshKafka()).args]) {
      const sluice = commandLine();
      const [{ signals }] = await sluice.json('run', sluice.file('events.jsonl', backfill(3000)), ...args);
      const cards = await sluice.json('board', '--all', ...args);
      outcomes.push({ signals, cards: cards.map(({ id, url, source, at }) => [id, url, source, at]).sort() });
      expect((await sluice.run('replay', '--verify', ...args)).stdout).toContain('the same 3,000 verdicts');
      expect((await sluice.run('replay', '--policy', 'default', ...args)).stdout).toContain('none gained or lost');
    }
    expect(outcomes[1]).toEqual(outcomes[0]);
    expect(outcomes[1].signals.dropped['near-duplicate']).toBeGreaterThan(500);
  });

  it('creates topics with the partitions asked for, and then refuses another number', async () => {
    const [sluice, { args }] = [commandLine(), await freshKafka()];
    expect(await sluice.json('topology', '--partitions', '2', ...args)).toMatchObject([{ partitions: 2 }]);
    const refusal = await sluice.run('topology', '--partitions', '3', ...args);
    expect(refusal.status).toBe(2);
    expect(refusal.stderr).toContain('has 2 partitions, not 3');
  });

  it('dead-letters corrupt records and moves on, whatever their partitions and keys', async () => {
    const kafka = await freshKafka();
    const sluice = await open({ kafka });
    const corrupt = [Buffer.from('{"source":'), Buffer.from([0, 0, 0, 0, 9, 1]), Buffer.from([0xc3, 1, 255]), null];
    const messages = [0, 1, 2, 3].flatMap((partition) => [
      { partition, value: corrupt[partition] },
      { partition, key: `key ${partition}`, value: JSON.stringify(signal(partition >> 1)) },
    ]);
    await (await outsider(kafka.brokers).producer()).send({ topic: `${kafka.prefix}signals`, messages });

    expect(await sluice.run()).toMatchObject({ signals: { in: 4, dropped: { 'ingest-dedup': 2 }, queued: 2 } });
    const letters = await exported(sluice, 'dead-letters');
    expect(letters.map(({ position }) => [position.partition, position.offset]).sort()).toEqual(
      [0, 1, 2, 3].map((partition) => [partition, 0]),
    );
  });

  it('rebuilds lost stores from changelogs that the broker has compacted', async () => {
    const kafka = { ...(await freshKafka()), partitions: 1 };
    const data = scratch();
    const run = async (events) => {
      const restored = new Set();
      const observe = ({ type, stage }) => type === 'restoring' && restored.add(stage);
      const sluice = await open({ kafka, data, observe });
      const { signals } = await sluice.run({ events });
      const cards = await allCards(sluice);
      await sluice.close();
      return { signals, cards, restored };
    };
    const log = await openKafkaLog(kafka, TOPIC_SPECS, silentLogger);
    onTestFinished(() => log.close());
    const changelogs = ['ingest', 'triage'].map((name) => stageNamed(name).changelog);
    const eager = [
      { name: 'segment.ms', value: '100' },
      { name: 'min.cleanable.dirty.ratio', value: '0' },
    ];
    await (await outsider(kafka.brokers).admin()).alterConfigs({
      resources: changelogs.map((spec) => ({
        type: ConfigResourceTypes.TOPIC,
        name: kafka.prefix + spec.name,
        configEntries: [...settingsOf(spec, 1), ...eager],
      })),
    });

    await run([...pages(50), { type: 'decision', subject: signal(3).url, decision: 'KILL', at: hour(2) }]);
    const firstRecords = await Promise.all(changelogs.map(({ name }) => readAll(log, name)));
    await run(pages(50, 'two', hour(3)));
    await run(pages(50, 'three', hour(4)));
    for (const [index, { name }] of changelogs.entries()) {
      const offsets = new Set(firstRecords[index].map(({ offset }) => offset));
      const survivors = async () => (await readAll(log, name)).filter(({ offset }) => offsets.has(offset)).length;
      await expect.poll(survivors, PATIENTLY).toBeLessThan(offsets.size);
    }

    rmSync(join(data, 'state'), { recursive: true });
    const { signals, cards, restored } = await run([...pages(50, 'one', hour(5)), ...pages(51, 'four', hour(5))]);
    expect([...restored]).toEqual(expect.arrayContaining(['ingest', 'triage']));
    expect(signals).toEqual({ in: 101, dropped: { 'kill-list': 2, 'ingest-dedup': 49, session: 49 }, queued: 1 });
    expect(cards.filter(({ sightingCount }) => sightingCount === 4).length).toBe(49);
  });

  it('reads only the tail of a changelog into a store that is behind', async () => {
    const kafka = { ...(await freshKafka()), partitions: 1 };
    const totals = [];
    const run = async (data, events) => {
      const observe = ({ type, stage, total }) => type === 'restoring' && stage === 'triage' && totals.push(total);
      const sluice = await open({ kafka, data, observe });
      const { signals } = await sluice.run({ events });
      await sluice.close();
      return signals;
    };
    const [here, elsewhere] = [scratch(), scratch()];
    await run(here, pages(500));
    await run(elsewhere, [signal(500)]);
    expect(totals.splice(0).at(-1)).toBeGreaterThan(500);
    expect((await run(here, [signal(0, 'two'), signal(500, 'two')])).queued).toBe(0);
    expect(totals.at(-1)).toBeLessThan(50);
  });
});
