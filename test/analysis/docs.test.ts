import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { Config } from '../../src/config/config.js';

test.each(['analysis', 'deliveries'])('every config in docs/%s.md is valid', (page) => {
  const blocks = [...readFileSync(`docs/${page}.md`, 'utf8').matchAll(/```yaml\n(.*?)```/gs)];
  expect(blocks.length).toBeGreaterThan(0);
  for (const [, yaml] of blocks) expect(Config.safeParse(parse(yaml)).error).toBeUndefined();
});
