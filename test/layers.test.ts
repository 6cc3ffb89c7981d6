import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { dependencies } from '../package.json';

/** A part may import from those before it. `services` comes after the steps, which so can make no outside call. */
const ORDER = `runtime identity files events topology/policy topology/policies config topology/topics control board
  signals sources analysis source-map delivery topology/stages topology/retention topology/schemas
  services views replay app index server mcp cli web`.split(/\s+/);
const STEPS = ['control', 'board', 'signals', 'sources', 'analysis', 'source-map', 'delivery'];

/** The only places that may import each library. */
const HOMES: [RegExp, string[]][] = [
  [/^(@octokit|@google-cloud|google-auth|@duckdb|openai|standardwebhooks|feedsmith|node:child_process)/, ['services']],
  [/^(@?kafkajs|snappy|lz4-napi|@mongodb-js|node:tls)/, ['runtime/kafka']],
  [/^rocksdb-native/, ['runtime/state']],
  [/^lmdb/, ['runtime']],
  [/^(@?hono(?!\/html)|prom-client|node:https?$)/, ['server']],
  [/^@modelcontextprotocol/, ['mcp']],
  [/^(commander|cli-|pino)/, ['cli']],
  [/^preact/, ['web']],
];

const files = ['src', 'topology']
  .flatMap((top) => readdirSync(top, { recursive: true, encoding: 'utf8' }).map((name) => join(top, name)))
  .filter((path) => /(?<!\.d)\.tsx?$/.test(path))
  .map((path) => ({ path, text: readFileSync(path, 'utf8') }));

const imports = files.flatMap(({ path, text }) =>
  [...text.matchAll(/(?:^(?:import|export)( type)? [^;']*?from |import\(|import\.meta\.url\)\()'([^']+)'/gm)].map(
    ([, type, name]) => {
      const isOwn = name.startsWith('.');
      return { from: path, to: isOwn ? join(dirname(path), name) : name, isOwn, isType: Boolean(type) };
    },
  ),
);

const partOf = (path: string) => /^(?:src\/)?((?:topology\/)?[\w-]+)/.exec(path)[1];
const shown = (found: typeof imports) => found.map(({ from, to }) => `${from} imports ${to}`);

it('has every part in the order, and imports that point one way', () => {
  expect(new Set(files.map(({ path }) => partOf(path)))).toEqual(new Set(ORDER));
  const rank = (path: string) => ORDER.indexOf(partOf(path));
  expect(shown(imports.filter(({ from, to, isOwn }) => isOwn && rank(to) > rank(from)))).toEqual([]);
});

it('has no modules that load each other in a circle', () => {
  const stem = (path: string) => path.replace(/\.\w+$/, '');
  let left = imports.filter(({ isOwn, isType }) => isOwn && !isType);
  for (let before = -1; before !== left.length; ) {
    before = left.length;
    const [importers, imported] = ['from', 'to'].map((end) => new Set(left.map((each) => stem(each[end]))));
    left = left.filter(({ from, to }) => importers.has(stem(to)) && imported.has(stem(from)));
  }
  expect(shown(left)).toEqual([]);
});

it('keeps each SDK in its folder', () => {
  const strays = imports.filter(({ from, to, isType }) => {
    const homes = HOMES.find(([names]) => names.test(to))?.[1];
    return homes && !isType && !homes.some((home) => from.startsWith(`src/${home}/`));
  });
  expect(shown(strays)).toEqual([]);
});

it('gives steps no clock, randomness, files or network', () => {
  const isStep = (path: string) => STEPS.includes(partOf(path));
  const outside = imports.filter(({ from, to, isOwn }) => isStep(from) && !isOwn && !/^(zod|node:crypto)$/.test(to));
  expect(shown(outside)).toEqual([]);
  const impure = /Date\.now|new Date\(\)|Math\.random|random(UUID|Bytes)|process\.env|\bfetch\(|setTimeout/;
  expect(files.filter(({ path, text }) => isStep(path) && impure.test(text)).map(({ path }) => path)).toEqual([]);
});

it('imports only libraries that an installed Sluice has', () => {
  const libraryOf = (name: string) => /^(@[^/]+\/)?[^/]+/.exec(name)[0];
  const libraries = imports.filter(
    ({ from, to, isOwn }) => !isOwn && !to.startsWith('node:') && partOf(from) !== 'web',
  );
  expect(shown(libraries.filter(({ to }) => !(libraryOf(to) in dependencies)))).toEqual([]);
});
