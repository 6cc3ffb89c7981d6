import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { EmbeddedLog } from '../../src/runtime/embedded/embedded-log.js';
import { FORMAT_VERSION } from '../../src/runtime/stamp.js';
import { format } from '../../src/runtime/system-topics.js';
import { codecOf } from '../../src/runtime/wire/codec.js';
import { BIN, commandLine } from '../support/cli.js';
import { PATIENTLY } from '../support/log.js';
import { allCards, hour, open, scratch } from '../support/sluice.js';
import { kill, outlook, signals } from './history.js';

const now = () => Date.parse(hour(2));

function filesIn(folder: string, pattern: RegExp) {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name));
  const files = paths.filter((path) => pattern.test(path) && statSync(path).isFile());
  expect(files).not.toEqual([]);
  return files;
}

describe.skipIf(process.platform === 'win32')('a disk with no room', () => {
  it('gives a clear error wherever it strikes, and the same command then finishes the work', async () => {
    const cli = commandLine();
    const events = [...signals(0, 2000), ...signals(0, 100)];
    // No file may grow past so many blocks.
    const limited = (blocks: number, ...args: string[]) =>
      spawnSync('sh', ['-c', `ulimit -f ${blocks}; exec "$@"`, 'sh', process.execPath, BIN, ...args], {
        cwd: cli.folder,
        encoding: 'utf8',
        timeout: 30_000,
      });
    // The first fails at the lock file. The second finds one, and fails half way through the index's header.
    expect(limited(4, 'stats').stderr).toContain('disk is full');
    writeFileSync(join(cli.folder, '.sluice/log/index.mdb-lock'), Buffer.alloc(64 * 1024));
    expect(limited(4, 'stats').stderr).toContain('disk is full');
    await cli.run('run', cli.file('first.jsonl', [...signals(9000, 1), kill('acme/tool-1')]));
    const args = ['run', cli.file('many.jsonl', events)];
    const causes = new Set<string>();
    // The limit is raised until the run gets through.
    for (let blocks = 8; ; blocks *= 4) {
      const { status, stderr } = limited(blocks, ...args);
      if (status === 0) break;
      expect(stderr).toMatch(/sluice: cannot .*disk is full.*make room/m);
      expect(stderr).not.toMatch(/^\s+at /m);
      expect(status).toBe(2);
      causes.add(/sluice: cannot (\w+)/.exec(stderr)[1]);
    }
    expect(causes.size).toBeGreaterThan(1);
    const [{ signals: funnel }] = await cli.json('stats');
    expect(funnel).toMatchObject({ in: 2101, dropped: { 'kill-list': 2, 'ingest-dedup': 99 }, queued: 2000 });
  });
});

describe('local state', () => {
  const garble = (path: string, start: number) => {
    const bytes = readFileSync(path);
    writeFileSync(path, bytes.fill('garbage', Math.min(start, bytes.length), Math.min(start + 2000, bytes.length)));
  };

  it.each<[string, RegExp, (path: string) => void]>([
    ['deleted', /./, rmSync],
    ['all overwritten', /./, (path) => writeFileSync(path, 'not what was written')],
    ['all cut to half', /./, (path) => truncateSync(path, statSync(path).size >> 1)],
    ['without its tables', /\.sst$/, rmSync],
    ['garbled inside its tables', /\.sst$/, (path) => garble(path, 3000)],
  ])('heals when it is found %s', async (_, pattern, harm) => {
    const data = scratch();
    const first = await open({ data, now });
    await first.run({ events: [...signals(0, 1000), kill('acme/tool-1')] });
    const before = await outlook(first);
    await first.close();
    for (const path of filesIn(join(data, 'state'), pattern)) harm(path);

    const sluice = await open({ data, now });
    expect(await outlook(sluice)).toEqual(before);
    const { signals: funnel } = await sluice.run({ events: signals(0, 1000, 'other') });
    expect(funnel).toMatchObject({ dropped: { 'kill-list': 1, session: 999 }, queued: 0 });
  });

  it('heals when it is deleted under a follower', async () => {
    const data = scratch();
    const sluice = await open({ data, now });
    const stopping = new AbortController();
    const following = sluice.follow({ stop: stopping.signal });
    for (let turn = 1; turn <= 2; turn++) {
      await sluice.publish(signals(0, turn * 100));
      await expect.poll(async () => (await allCards(sluice)).length, PATIENTLY).toBe(turn * 100);
      if (turn === 1) rmSync(join(data, 'state'), { recursive: true, maxRetries: 5 });
    }
    stopping.abort();
    await following;
    expect(filesIn(join(data, 'state'), /view\.mdb$/)).toHaveLength(1);
    const again = await open({ data, now });
    expect((await again.run({ events: signals(0, 200) })).signals.dropped).toEqual({ 'ingest-dedup': 200 });
  });
});

describe('a data folder', () => {
  const stampOf = (formatVersion: number) => codecOf(format.definition).encode({ id: 'a', formatVersion, move: null });
  const stamp = (log: EmbeddedLog, value: Buffer) =>
    log.append([{ topic: format.name, partition: 0, records: [{ key: null, value }] }]);

  it.each<[string, (log: EmbeddedLog) => unknown]>([
    ['files', (log) => log.files.setNote('format', FORMAT_VERSION + 1)],
    ['topics', (log) => stamp(log, stampOf(FORMAT_VERSION + 1))],
    ['stamp', (log) => stamp(log, stampOf(FORMAT_VERSION).fill(7, 2, 10))],
  ])('is refused, and left as it is, if its %s came from a newer release', async (_, change) => {
    const data = scratch();
    const log = new EmbeddedLog(join(data, 'log'));
    await change(log);
    await log.close();
    const before = readFileSync(join(data, 'log/index.mdb'));
    await expect(open({ data })).rejects.toThrow(/upgrade Sluice$/);
    expect(readFileSync(join(data, 'log/index.mdb')).equals(before)).toBe(true);
  });

  it.each<[string, (index: string) => void]>([
    ['is something else', (index) => writeFileSync(index, 'not what was written')],
    ['is cut short', (index) => truncateSync(index, 8192)],
    ['is gone', rmSync],
  ])('is refused, never started afresh, if its index %s', async (_, harm) => {
    const data = scratch();
    const sluice = await open({ data });
    await sluice.run({ events: signals(0, 500) });
    await sluice.close();
    harm(join(data, 'log/index.mdb'));
    await expect(open({ data })).rejects.toThrow(/^cannot read the log in .*sluice restore/);
  });

  it('is refused if it is a file', async () => {
    const { run, file } = commandLine();
    const { status, stderr } = await run('stats', '--data', file('signals.jsonl', signals(0, 1)));
    expect(stderr).toMatch(/^sluice: cannot open the log in .*signals\.jsonl.*--data must name a folder.*\n$/);
    expect(status).toBe(2);
  });

  // Nothing is read-only to root.
  it.skipIf(!process.getuid?.())('is refused if it is read-only', async () => {
    const data = join(scratch(), 'locked');
    mkdirSync(data, 0o555);
    await expect(open({ data })).rejects.toThrow('--data must name a folder that this user can write to');
  });
});
