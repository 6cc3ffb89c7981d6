import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { FORMAT_VERSION } from '../../src/runtime/stamp.js';
import { STAGES } from '../../topology/stages.js';
import { commandLine } from '../support/cli.js';
import { signals } from './history.js';

const pageOf = (name: string) => readFileSync(new URL(`../../docs/${name}.md`, import.meta.url), 'utf8');

it('gives commands for retention and backups that work, and the format version of today', async () => {
  const page = pageOf('operations');
  const commands = [...page.matchAll(/^sluice ([^#\n]*)/gm)].map(([, line]) => line.trim().split(' '));
  const { run, file } = commandLine();
  await run('run', file('signals.jsonl', signals(0, 1)));
  let shown = '';
  for (const args of commands.filter((each) => !each.includes('--brokers'))) {
    const { status, stdout } = await run(...args);
    expect(status, args.join(' ')).toBe(0);
    shown = stdout;
  }
  expect(shown).toContain('Tool 0');
  expect(readFileSync('CHANGELOG.md', 'utf8')).toMatch(new RegExp(`format version:? ${FORMAT_VERSION}\\b`, 'i'));
});

it('names every stage, with topics that it really reads and writes', () => {
  const rows = [...pageOf('architecture').matchAll(/^\| (\w+) +\| (`.*?)\| (`.*?)\| org/gm)];
  const topicsIn = (cell: string) => cell.match(/[\w-]+/g);
  expect(rows.map(([, stage]) => stage)).toEqual(STAGES.map(({ name }) => name));
  for (const [index, { inputs, outputs }] of STAGES.entries()) {
    expect(inputs.map(({ topic }) => topic.name)).toEqual(expect.arrayContaining(topicsIn(rows[index][2])));
    expect(outputs.map(({ name }) => name)).toEqual(expect.arrayContaining(topicsIn(rows[index][3])));
  }
});
