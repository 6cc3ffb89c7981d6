import { randomBytes } from 'node:crypto';
import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { MAX_BATCH_BYTES, MAX_BATCH_ROWS } from '../../src/app/batch.js';
import { commandLine } from '../support/cli.js';
import { freshKafka, hasKafka } from '../support/kafka.js';
import { posts, serve, until } from '../support/service.js';

const lines = (events: object[]) => events.map((event) => JSON.stringify(event)).join('\n');
const keyed = (key: string) => ({ 'idempotency-key': key });

test('takes the formats that files have, and reports bad rows by line', async () => {
  const { call, get, settled } = await serve();
  const bodies = [
    posts('Array'),
    posts('Object')[0],
    lines(posts('Lines')),
    gzipSync(lines(posts('Packed'))),
    '\uFEFFSource;Title\r\nblog;Table\r\n',
  ];
  for (const body of bodies)
    expect(await call('/api/events', body)).toEqual({
      status: 200,
      body: { published: 1, rejected: 0, rejections: [], isRetry: false },
    });
  expect(await call('/api/events', lines([...posts('Good'), { source: 'blog', url: 'javascript:1' }]))).toMatchObject({
    status: 207,
    body: { published: 1, rejected: 1, rejections: [{ line: 2, cause: expect.stringContaining('url') }] },
  });
  expect(await call('/api/events', [{ title: 'No source' }])).toMatchObject({ status: 422, body: { rejected: 1 } });
  await settled();
  expect(await get('/api/stats')).toMatchObject({ signals: { in: 6, queued: 6 }, rejected: 2 });
});

test('publishes nothing of a batch that is cut off or too large, and serves on', async () => {
  const { url, call, cli } = await serve();
  const filler = () => ({ ...posts('Filler')[0], content: randomBytes(50_000).toString('hex') });
  const some = lines(Array.from({ length: 10 }, filler));
  const large = `${some}\n`.repeat(MAX_BATCH_BYTES / some.length + 1);
  const packed = gzipSync(some);
  expect(await call('/api/events', packed.subarray(0, packed.length - 100))).toMatchObject({
    status: 400,
    body: { error: expect.stringMatching(/cut-off.*Nothing was published/) },
  });
  expect((await call('/api/events', large)).status).toBe(413);
  expect((await call('/api/events', `source,title\n${'a,b\n'.repeat(MAX_BATCH_ROWS + 1)}`)).status).toBe(413);
  const undeclared = await fetch(`${url}/api/events`, {
    method: 'POST',
    body: Readable.from([Buffer.from(large)]),
    duplex: 'half',
  });
  expect(undeclared.status).toBe(413);
  expect((await call('/api/decisions', { subject: 'a/b', decision: 'KILL', reason: some.repeat(2) })).status).toBe(413);

  async function* abandoned() {
    yield Buffer.from(`${some}\n`);
    await call('/api/events', posts('Meanwhile'));
    throw new Error('the producer died');
  }
  await expect(fetch(`${url}/api/events`, { method: 'POST', body: abandoned(), duplex: 'half' })).rejects.toThrow();
  expect((await call('/api/events', posts('After'))).status).toBe(200);
  expect((await cli.json('export', 'signals')).map(({ title }) => title)).toEqual(['Meanwhile', 'After']);
});

test('kill -9 loses no acknowledged batch, leaves none in part, and retries add none twice', async () => {
  const cli = commandLine();
  const first = await serve(cli);
  const batchOf = (batch: number) =>
    lines(Array.from({ length: 200 }, (_, row) => ({ source: `s${batch}`, title: `${batch}.${row}` })));
  const acknowledged = new Set<number>();
  let sent = 0;
  async function produce() {
    for (;;) {
      const batch = sent++;
      if (!(await first.call('/api/events', batchOf(batch), keyed(`k${batch}`)).catch(() => null))) return;
      if (acknowledged.add(batch).size === 12) first.child.kill('SIGKILL');
    }
  }
  await Promise.all([produce(), produce(), produce(), produce()]);
  const stored = await cli.json('export', 'signals');
  const sizes = Array.from(
    { length: sent },
    (_, batch) => stored.filter(({ source }) => source === `s${batch}`).length,
  );
  for (const [batch, size] of sizes.entries()) expect(acknowledged.has(batch) ? [200] : [0, 200]).toContain(size);

  const second = await serve(cli);
  for (const [batch, size] of sizes.entries()) {
    const { body } = await second.call('/api/events', batchOf(batch), keyed(`k${batch}`));
    expect(body).toMatchObject({ published: 200, isRetry: size > 0 });
  }
  await second.settled();
  expect((await second.get('/api/stats')).signals.in).toBe(sent * 200);
});

describe.each(['embedded', 'Kafka'])('on the %s log', (log) => {
  test.skipIf(log === 'Kafka' && !hasKafka)(
    'a key publishes its batch once, and a decision is in force when answered',
    async () => {
      const { call, get } = await serve(commandLine(), ...(log === 'Kafka' ? (await freshKafka()).args : []));
      const batch = [...posts('Alder', 'Birch'), { title: 'No source' }];
      const answers = await Promise.all([1, 2, 3, 4].map(() => call('/api/events', batch, keyed('one'))));
      expect(answers.map(({ body }) => body.isRetry).sort()).toEqual([false, true, true, true]);
      for (const answer of answers)
        expect(answer).toMatchObject({ status: 207, body: { published: 2, rejections: [{}] } });
      expect((await call('/api/events', posts('Cedar'), keyed('one'))).status).toBe(409);
      expect((await call('/api/events?org=acme', posts('Cedar'), keyed('one'))).body.isRetry).toBe(false);

      await until(async () =>
        expect(await get('/api/stats')).toMatchObject({ signals: { in: 2, queued: 2 }, rejected: 1 }),
      );
      expect((await call('/api/decisions', { subject: batch[0].url, decision: 'kill' })).body).toMatchObject({
        state: 'applied',
      });
      expect(await get('/api/board')).toMatchObject({ cards: [{ title: 'Birch' }] });
    },
  );
});
