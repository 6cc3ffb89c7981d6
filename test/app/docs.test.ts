import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { loadPolicy } from '../../src/app/policy.js';
import { signalSettings } from '../../topology/policy/signals.js';
import { GATE_ORDER } from '../../topology/stages.js';
import { scratch } from '../support/sluice.js';

const ROOT = resolve(import.meta.dirname, '../..');
const page = (name) => readFileSync(join(ROOT, 'docs', name), 'utf8');
const block = (name, language) => page(name).split(`\`\`\`${language}\n`)[1].split('```')[0];

describe('the manual', () => {
  it('lists the gates in order, and every setting with its values', async () => {
    const rows = [...page('gates.md').matchAll(/^\| `([a-z][\w.-]+)` *\|([^|]*)\|([^|\n]*)/gm)];
    expect(rows.map(([, name]) => name).filter((name) => !name.includes('.'))).toEqual(GATE_ORDER.signals);
    const listed = { default: {}, classic: {} };
    for (const [, name, usual, classic] of rows.filter(([, name]) => name.includes('.'))) {
      const [section, key] = name.split('.');
      for (const [policy, cell] of Object.entries({ default: usual, classic: classic.trim() || usual }))
        listed[policy][section] = { ...listed[policy][section], [key]: parse(cell.replaceAll('`', '')) };
    }
    for (const [name, sections] of Object.entries(listed)) {
      const policy = await loadPolicy(name);
      expect(sections).toEqual(Object.fromEntries(Object.keys(signalSettings).map((key) => [key, policy[key]])));
    }
    expect((await loadPolicy(parse(block('gates.md', 'yaml')))).nearDuplicate.threshold).toBe(0.8);
  });

  it("has a library example that prints what its comments say, through the package's entry", async () => {
    const cwd = scratch();
    mkdirSync(join(cwd, 'node_modules'));
    symlinkSync(ROOT, join(cwd, 'node_modules/sluice'), 'junction');
    const code = block('library.md', 'js');
    writeFileSync(join(cwd, 'example.mjs'), code);
    const { stdout } = await promisify(execFile)(process.execPath, ['example.mjs'], { cwd });
    expect(stdout).toBe([...code.matchAll(/; \/\/ (.*\n)/g)].map(([, line]) => line).join(''));
  });
});
