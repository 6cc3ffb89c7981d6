import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { readSettingsFile } from '../../src/config/settings-file.js';
import { editSources } from '../../src/config/sources-file.js';
import { scratch } from '../support/sluice.js';

const LINES = ['# A comment', 'icp: Small teams', 'sources:', '  - { name: first, kind: outside }', ''];

it.each([
  ['LF', LINES.join('\n')],
  ['CRLF and a byte-order mark', `\uFEFF${LINES.join('\r\n')}`],
  ['CR', LINES.join('\r')],
])('reads and edits a config with %s', async (_, text) => {
  const path = join(scratch(), 'sluice.yaml');
  writeFileSync(path, text);
  const [first, second] = ['first', 'second'].map((name) => ({ name, kind: 'outside' }));
  expect(await readSettingsFile(path)).toEqual({ icp: 'Small teams', sources: [first] });
  await editSources(path, { add: second });
  expect(await readSettingsFile(path)).toEqual({ icp: 'Small teams', sources: [first, second] });
});
