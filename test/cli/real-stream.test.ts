import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, it } from 'vitest';
import { commandLine } from '../support/cli.js';

const SHARED = resolve(import.meta.dirname, '../../../shared');
const STREAM = join(SHARED, 'data/stream-2021.jsonl.gz');

it.skipIf(!existsSync(STREAM))(
  'gives fourteen months of real signals one card a thing',
  { timeout: 240_000 },
  async () => {
    const { folder, run, json, file } = commandLine();
    const [{ signals }] = await json('run', STREAM);
    expect(Object.values(signals.dropped).reduce((sum, count) => sum + count, signals.queued)).toBe(132_989);

    const cards = join(folder, file('cards.jsonl', (await run('board', '--all', '--json')).stdout));
    const score = JSON.parse(execFileSync(join(SHARED, 'tools/score-board'), [STREAM, cards], { encoding: 'utf8' }));
    expect(score.repeats).toBe(0);
    expect(score.echoes).toBeLessThanOrEqual(10);
    expect(score.lost).toBeLessThanOrEqual(10);
    expect(await json('run', STREAM)).toMatchObject([{ signals: { in: 132_989, queued: 0 } }]);
  },
);
