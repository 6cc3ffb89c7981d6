import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { readEvent } from '../../../src/events/intake/index.js';
import { readAt } from '../../../src/events/intake/times.js';
import { readAll } from '../../support/rows.js';

const NOW = Date.UTC(2026, 5, 1);
const page = readFileSync(new URL('../../../docs/events.md', import.meta.url), 'utf8');

it.each([
  ['jsonl', ['signal', 'decision', 'scan']],
  ['csv', ['decision', 'decision']],
])("reads the manual's %s example", async (format, kinds) => {
  const { values } = await readAll(page.split(`\`\`\`${format}\n`)[1].split('```')[0]);
  expect(values.map((row) => readEvent(row, NOW).kind)).toEqual(kinds);
});

it("reads the manual's times as one moment", () => {
  const table = page.split('the same moment:')[1].split('\n\n')[1];
  const times = [...table.matchAll(/`(.+?)`/g)].map(([, text]) => readAt(text, NOW));
  expect(new Set(times)).toEqual(new Set([Date.UTC(2026, 2, 24, 15)]));
});
