import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { z } from 'zod';
import { version } from '../../package.json';
import { loadPolicy } from '../../src/app/policy.js';
import { buildProgram } from '../../src/cli/program.js';
import { Config } from '../../src/config/config.js';
import { FORMAT_VERSION } from '../../src/runtime/stamp.js';
import { codecOf } from '../../src/runtime/wire/codec.js';
import { Policy } from '../../topology/policies.js';
import { TOPICS } from '../../topology/stages.js';
import { blocksOf, PAGES, proseOf, textOf } from './pages.js';

const INDEX = 'docs/configuration.md';

/** As GitHub makes them. */
function anchorsOf(page: string) {
  const headings = [...proseOf(page).matchAll(/^#+ (.*)/gm)];
  return headings.map(([, text]) =>
    text
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

function keysIn(node: unknown): string[] {
  if (typeof node !== 'object' || node === null) return [];
  return [...Object.keys(node.properties ?? {}), ...Object.values(node).flatMap(keysIn)];
}

describe.each(PAGES)('%s', (page) => {
  it('links only to files and headings that exist', () => {
    const broken = [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].filter(([, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      if (!existsSync(target)) return true;
      return anchor && !anchorsOf(target).includes(anchor);
    });
    expect(broken.map(([link]) => link)).toEqual([]);
  });

  it('names only npm scripts that exist', () => {
    const { scripts } = JSON.parse(textOf('package.json'));
    for (const [, name] of textOf(page).matchAll(/npm run (?:--silent )?([\w:]+)/g))
      expect(scripts).toHaveProperty([name]);
  });

  const settings = blocksOf(page, 'yaml').map((block) => parse(block));
  if (settings.length === 0) return;
  it('shows only valid configs and policies', async () => {
    for (const given of settings) {
      if (Object.keys(given).some((key) => key in Config.shape)) expect(Config.safeParse(given).error).toBeUndefined();
      else await expect(loadPolicy(given)).resolves.toBeDefined();
    }
  });
});

describe('the manual', () => {
  it.each(Object.entries({ ...Config.shape, ...Policy.shape }))('leads to every key of %s', (section, schema) => {
    const row = textOf(INDEX)
      .split('\n')
      .find((line) => line.split('|')[1]?.includes(`\`${section}\``));
    expect(row, `${INDEX} lists ${section}`).toBeDefined();
    const page = `docs/${/\]\(([\w-]+\.md)/.exec(row)[1]}`;
    const code = [...blocksOf(page, 'yaml'), ...proseOf(page).match(/`[^`]+`/g)].join(' ');
    const words = new Set(code.match(/\w+/g));
    expect(keysIn(z.toJSONSchema(schema, { io: 'input' })).filter((key) => !words.has(key))).toEqual([]);
  });

  it('lists every variable', () => {
    const pattern = '\\b(SLUICE|OPENAI|GH|PAPERCLIP|SLACK|WEBHOOK)_[A-Z_]*[A-Z]\\b|env\\.[A-Z_]+';
    const inCode = execFileSync('grep', ['-rohE', pattern, 'src'], { encoding: 'utf8' }).match(/[A-Z_]+/g);
    const ofOptions = buildProgram().options.flatMap(({ envVar }) => envVar ?? []);
    const pageOf = (name) => (name.startsWith('SLUICE_KAFKA_') ? 'docs/deployment.md' : INDEX);
    expect([...inCode, ...ofOptions].filter((name) => !textOf(pageOf(name)).includes(`\`${name}\``))).toEqual([]);
  });

  it('lists every public topic with its event', () => {
    const rows = [...textOf('docs/events.md').matchAll(/^\| `([\w-]+)` *\| \[`(\w+)`\]/gm)];
    const topics = TOPICS.filter(({ isPublic }) => isPublic);
    expect(Object.fromEntries(rows.map(([, topic, event]) => [topic, event]))).toEqual(
      Object.fromEntries(
        topics.map(({ name, definition }) => [name, codecOf(definition).schema.name.split('.').at(-1)]),
      ),
    );
  });

  it('is all reached from the README', () => {
    expect(PAGES.filter((page) => page.startsWith('docs/') && !textOf('README.md').includes(`(${page}`))).toEqual([]);
  });

  it("has this release's entry in the changelog", () => {
    expect(textOf('CHANGELOG.md').split('\n## ')[1]).toMatch(
      new RegExp(`^${version}\n.*format version ${FORMAT_VERSION}\\b`, 's'),
    );
  });
});
