import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { Config } from '../../src/config/config.js';
import { DEFAULT_POLICY } from '../../src/control/in-force.js';
import { SCANNERS } from '../../src/events/scan.js';
import { sourceSettings } from '../../topology/policy/sources.js';

const page = readFileSync(new URL('../../docs/sources.md', import.meta.url), 'utf8');
const [config, policy] = [...page.matchAll(/```yaml\n(.*?)```/gs)].map(([, text]) => parse(text));

it('shows a valid config with every scanner', () => {
  expect(Config.parse(config).sources.map(({ kind }) => kind)).toEqual(SCANNERS);
});

it('shows every setting of the source gates at its default', () => {
  expect(policy).toEqual(Object.fromEntries(Object.keys(sourceSettings).map((name) => [name, DEFAULT_POLICY[name]])));
});
