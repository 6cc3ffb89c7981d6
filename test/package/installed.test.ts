import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { devDependencies, version } from '../../package.json';
import { blocksOf } from '../docs/pages.js';
import { commandLine } from '../support/cli.js';
import { fakeGitHub } from '../support/fake-github.js';
import { scoring, startFakeLlm } from '../support/fake-llm.js';
import { freshKafka } from '../support/kafka.js';
import { manyDistinct } from '../support/made-up.js';
import { send, serve } from '../support/service.js';

const ROOT = resolve(import.meta.dirname, '../..');
const INSTALL_MS = 600_000;
/** Folders that hold a `node` and its `npm`, divided as in PATH. */
const NODES = process.env.SLUICE_TEST_NODES?.split(delimiter) ?? [dirname(process.execPath)];

const outside = mkdtempSync(join(tmpdir(), 'sluice-package-'));
const origins = { 'a tarball': join(outside, `sluice-${version}.tgz`), git: `git+file://${outside}/clone` };

/** Without what `npm run` adds, which would lead back to the checkout. */
async function shell(cwd: string, nodeFolder: string, program: string, ...args: string[]) {
  const own = Object.entries(process.env).filter(([name]) => !/^npm_(package_|config_local_prefix)/.test(name));
  const path = process.env.PATH.split(delimiter).filter((folder) => !folder.includes('node_modules'));
  const env = { ...Object.fromEntries(own), PATH: [nodeFolder, ...path].join(delimiter) };
  const { stdout } = await promisify(execFile)(program, args, { cwd, env }).catch((error) => {
    throw new Error(error.message + error.stdout);
  });
  return stdout;
}

beforeAll(async () => {
  const inRoot = (program, ...args) => shell(ROOT, NODES[0], program, ...args);
  cpSync(join(ROOT, 'LICENSE'), join(ROOT, 'dist/stale.js'));
  await inRoot('npm', 'pack', '--pack-destination', outside);
  // The working tree, so that changes are tested before they are committed.
  const clone = join(outside, 'clone');
  for (const file of (await inRoot('git', 'ls-files', '-coz', '--exclude-standard')).split('\0'))
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(clone, file));
  const git = (...args) =>
    inRoot('git', '-C', clone, '-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args);
  await git('init');
  await git('add', '.');
  await git('commit', '--no-gpg-sign', '--message', 'Sluice');
}, INSTALL_MS);
afterAll(() => rmSync(outside, { recursive: true, force: true }), INSTALL_MS);

const cases = NODES.flatMap((nodeFolder) => Object.keys(origins).map((origin) => [origin, nodeFolder]));

describe.each(cases)('installed from %s, on %s/node', (origin, nodeFolder) => {
  const project = join(outside, `project-${NODES.indexOf(nodeFolder)}-${origin.at(-1)}`);
  const installed = join(project, 'node_modules/sluice');
  const inProject = (program, ...args) => shell(project, nodeFolder, program, ...args);
  const sluice = (env = {}) => commandLine(env, [join(nodeFolder, 'node'), join(project, 'node_modules/.bin/sluice')]);

  beforeAll(async () => {
    mkdirSync(project);
    writeFileSync(join(project, 'package.json'), '{ "private": true, "type": "module" }');
    const types = `@types/node@${devDependencies['@types/node']}`;
    const flags = ['--engine-strict', '--prefer-offline', '--no-audit', '--no-fund'];
    await inProject('npm', 'install', ...flags, origins[origin], types);
  }, INSTALL_MS);

  it('holds what runs, and nothing stale', () => {
    const names = (folder) => readdirSync(join(installed, folder)).filter((name) => name !== 'node_modules');
    expect(names('.').sort()).toEqual(['LICENSE', 'README.md', 'dist', 'examples', 'package.json', 'schemas']);
    expect(names('dist').sort()).toEqual(['bin', 'src', 'topology', 'web']);
    expect(names('dist/src')).not.toContain('cli');
  });

  it('is a command', async () => {
    expect(await inProject('npx', '--no-install', 'sluice', '--version')).toBe(`${version}\n`);
  });

  it('runs enough signals for a worker thread, and replays them', async () => {
    const { run, json, file } = sluice({ NODE_DEBUG: 'worker' });
    const signals = file('signals.jsonl', manyDistinct(12_000, 'item'));
    const { stdout, stderr } = await run('run', signals, '--threads', '2', '--json');
    expect(stderr).toContain('thread.js');
    expect(JSON.parse(stdout).signals).toEqual({ in: 12_000, dropped: {}, queued: 12_000 });
    expect(await json('board', '--limit', '3')).toHaveLength(3);
    expect(await run('replay', '--verify')).toMatchObject({ status: 0 });
    expect((await run('replay', '--policy', 'classic')).stdout).toContain('12,000');
  }, 120_000);

  it("scans and analyses through the services' SDKs", async () => {
    const repo = { id: 1, full_name: 'acme/widget', html_url: 'https://github.com/acme/widget', stargazers_count: 50 };
    const github = await fakeGitHub({ '/search/repositories': [{ ...repo, created_at: new Date().toISOString() }] });
    const llm = await startFakeLlm(scoring(() => 0.7));
    const { run, json, file } = sluice();
    const sources = [{ name: 'rising', kind: 'github-search' }];
    file('sluice.yaml', JSON.stringify({ icp: 'Anyone', llm: llm.config, github: { baseUrl: github.url }, sources }));
    expect(await run('scan')).toMatchObject({ status: 0 });
    expect(await json('board')).toMatchObject([{ subject: 'acme/widget', analysis: { icpScore: 0.7 } }]);
  });

  it('serves the web page', async () => {
    const { url } = await serve(sluice());
    const page = await send(url);
    const assets = [...page.text.matchAll(/(?:src|href)="([^"#]+)"/g)].map(([, path]) => new URL(path, url).href);
    expect(assets).toContain(`${url}/main.js`);
    for (const asset of assets) expect((await send(asset)).status).toBe(200);
  });

  it("compiles the manual's library examples in a strict project, and runs them", async () => {
    const examples = blocksOf('docs/library.md', 'js', 'ts');
    const files = examples.map((_, index) => `example-${index}.ts`);
    for (const [index, code] of examples.entries()) writeFileSync(join(project, files[index]), code);
    const misuse =
      "import { openSluice } from 'sluice';\n// @ts-expect-error\n(await openSluice()).board({ limit: 'ten' });";
    writeFileSync(join(project, 'misuse.ts'), misuse);
    const compilerOptions = {
      strict: true,
      skipLibCheck: false,
      module: 'NodeNext',
      target: 'ES2022',
      types: ['node'],
    };
    writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: [...files, 'misuse.ts'] }));
    await inProject(join(ROOT, 'node_modules/.bin/tsc'));
    const printed = [];
    for (const file of files) printed.push(await inProject('node', file.replace(/ts$/, 'js')));
    expect(printed[0]).toContain('applied killed');
  });

  it.runIf(process.env.SLUICE_TEST_NODES && origin !== 'git')(
    'runs on Kafka',
    async () => {
      const { brokers, prefix } = await freshKafka();
      const { json, file } = sluice({ SLUICE_BROKERS: brokers.join(), SLUICE_PREFIX: prefix });
      const [{ signals }] = await json('run', file('signals.jsonl', manyDistinct(50, 'item')));
      expect(signals.queued).toBe(50);
      expect(await json('board', '--all')).toHaveLength(50);
    },
    240_000,
  );
});
