import { cpSync, existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { backUp, restoreBackup } from '../../src/index.js';
import { commandLine } from '../support/cli.js';
import { PATIENTLY } from '../support/log.js';
import { allCards, hour, open, scratch } from '../support/sluice.js';
import { kill, outlook, signals } from './history.js';

const now = () => Date.parse(hour(2));

async function backedUp() {
  const [data, backup] = [scratch(), scratch()];
  const sluice = await open({ data, now });
  await sluice.run({ events: [...signals(0, 500), ...signals(0, 3), kill('acme/tool-1')] });
  await backUp(backup, { data });
  return { data, backup, sluice };
}

it('brings back cards, figures, kills and what the gates remember', async () => {
  const { backup, sluice } = await backedUp();
  const data = scratch();
  await restoreBackup(backup, { data });
  const restored = await open({ data, now });
  expect(await outlook(restored)).toEqual(await outlook(sluice));
  const { signals: funnel } = await restored.run({ events: signals(0, 3) });
  expect(funnel).toMatchObject({ dropped: { 'kill-list': 1, 'ingest-dedup': 2 }, queued: 0 });
});

it('never meets the state of the history that went on without it, however often it is restored', async () => {
  const { data, backup, sluice: first } = await backedUp();
  let sluice = first;
  for (const [turn, bringBack] of [
    () => restoreBackup(backup, { data }),
    () => restoreBackup(backup, { data }),
    () => cpSync(backup, join(data, 'log'), { recursive: true }),
  ].entries()) {
    await sluice.run({ events: signals(1000, 5) });
    await sluice.close();
    rmSync(join(data, 'log'), { recursive: true });
    await bringBack();
    sluice = await open({ data, now });
    expect(await allCards(sluice)).toHaveLength(500);
    expect((await sluice.run({ events: signals(1000, 5) })).signals.queued).toBe(5);
    expect(readdirSync(join(data, 'state'))).toHaveLength(turn + 2);
  }
});

it('is whole when it is taken while another process is hard at work', async () => {
  const cli = commandLine();
  const data = join(cli.folder, '.sluice');
  const running = cli.start('run', cli.file('many.jsonl', signals(0, 8000)));
  await expect
    .poll(
      () => existsSync(join(data, 'log/batches/triage-changelog.0.0')) || running.child.exitCode !== null,
      PATIENTLY,
    )
    .toBe(true);
  await backUp(join(cli.folder, 'backup'), { data });
  expect((await running.ended).status).toBe(0);

  expect((await cli.run('restore', 'backup', '--data', 'again')).stdout).toMatch(/^Restored [\d,]+ KiB/);
  await cli.run('run', '--data', 'again');
  const [{ signals: funnel }] = await cli.json('stats', '--data', 'again');
  expect(funnel.in).toBeGreaterThan(0);
  expect(funnel.queued).toBe(funnel.in);
});

it('writes over nothing, and refuses a backup that is unfinished or damaged', async () => {
  const { data, backup } = await backedUp();
  await expect(backUp(backup, { data })).rejects.toThrow('is not empty');
  await expect(backUp(scratch(), { data: scratch() })).rejects.toThrow('there is no log');
  await expect(backUp(scratch(), { data, kafka: { brokers: [] } })).rejects.toThrow('leave out --brokers');
  await expect(restoreBackup(backup, { data })).rejects.toThrow('there is already a log');
  await expect(restoreBackup(join(data, 'log'), { data: scratch() })).rejects.toThrow('not a finished backup');

  const target = scratch();
  writeFileSync(join(backup, 'batches/signals.0.0'), 'rot');
  await expect(restoreBackup(backup, { data: target })).rejects.toThrow('signals.0.0 is damaged');
  expect(existsSync(join(target, 'log'))).toBe(false);
});
