import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import { UsageError } from '../../../src/runtime/errors.js';
import { rig, stageOf } from './rig.js';

afterEach(() => vi.useRealTimers());

it('reads nothing of the changelog on a warm start, and all of it on a cold one', async () => {
  const { run, output, seen, storePath } = rig();
  await run('abc');
  await run('a');
  expect(seen.restored).toBe(0);
  rmSync(storePath, { recursive: true });
  await run('ab');
  expect(seen.restored).toBe(6);
  expect(await output()).toEqual(['a1', 'b1', 'c1', 'a2', 'a3', 'b2']);
});

it('rebuilds a store that does not open', async () => {
  const { run, output, seen, storePath } = rig();
  await run('ab');
  for (const name of readdirSync(storePath)) writeFileSync(join(storePath, name), 'garbage');
  await run('a');
  expect(seen.messages).toEqual([expect.stringMatching(/^rebuilding a local store: .* has failed/)]);
  expect(await output()).toEqual(['a1', 'b1', 'a2']);
});

it('trusts nothing in a store that is ahead of its log', async () => {
  const newer = rig();
  await newer.run('aab');
  const { run, output, seen } = rig(stageOf(), {}, newer.stateFolder);
  await run('ab');
  expect(seen.messages).toEqual(['rebuilding a local store: it is ahead of the log']);
  expect(await output()).toEqual(['a1', 'b1']);
});

it('rebuilds a store that may have missed tombstones', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const { run, output, seen, log } = rig();
  await run('a');
  vi.advanceTimersByTime(log.tombstoneRetentionMs + 1);
  await run('a');
  expect(seen.messages).toEqual(['rebuilding a local store: it has been away too long']);
  expect(await output()).toEqual(['a1', 'a2']);
});

it('goes on with a restore that was cut short, but does not take it for a recent visit', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const { run, output, seen, hooks, log, storePath } = rig();
  const long = Array.from('abc', (letter) => letter.repeat(600_000));
  for (const text of long) await run([text]);
  rmSync(storePath, { recursive: true });
  const restoreOnePage = async () => {
    let writes = 0;
    hooks.write = (real) => (writes++ === 0 ? real() : Promise.reject(new UsageError('killed')));
    await expect(run('z')).rejects.toThrow('killed');
    hooks.write = undefined;
  };
  await restoreOnePage();
  vi.advanceTimersByTime(log.tombstoneRetentionMs);
  await restoreOnePage();
  expect(seen.messages).toEqual([]);

  // The first page may hold rows whose tombstones have gone by now.
  vi.advanceTimersByTime(1);
  await run();
  expect(seen.messages).toEqual(['rebuilding a local store: it has been away too long']);
  expect((await output()).slice(3)).toEqual(['z1', 'z2']);
});

it("keeps no pile of RocksDB's text logs, however often it starts", async () => {
  const { run, storePath } = rig();
  for (const text of 'abcd') await run(text);
  expect(readdirSync(storePath).filter((name) => name.startsWith('LOG'))).toHaveLength(2);
});
