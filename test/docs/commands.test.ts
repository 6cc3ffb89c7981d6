import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import { describe, expect, it } from 'vitest';
import { buildProgram } from '../../src/cli/program.js';
import { archiveOf, background, crowd } from '../support/archive.js';
import { commandLine } from '../support/cli.js';
import { fakeGitHub } from '../support/fake-github.js';
import { scoring, startFakeLlm } from '../support/fake-llm.js';
import { serveOnLoopback } from '../support/loopback.js';
import { distinct } from '../support/made-up.js';
import { startService } from '../support/service.js';
import { answerAsMapper, repoItem } from '../support/source-map.js';
import { blocksOf, commandsIn, PAGES, proseOf } from './pages.js';

/** A script with any of these names a host, so it is only parsed. */
const NEEDS_KAFKA = /--brokers|SLUICE_BROKERS|--registry/;
/** Likewise a command that names a host or a made-up build, or that waits for a client. */
const NEEDS_MORE = /:\/\/|--site|--host|\b3f9a\b|^mcp\b/;
const REPOS = ['acme/widget', 'linux-can/can-utils'];

const everyCommand = (command: Command): Command[] => [command, ...command.commands.flatMap(everyCommand)];

/** What the real parser objects to. No command runs. */
function objectionTo(args: string[]): string | null {
  const program = buildProgram();
  for (const command of everyCommand(program)) {
    command.configureOutput({ writeOut() {}, writeErr() {} });
    if (command._actionHandler) command.action(() => {});
  }
  try {
    program.parse(args, { from: 'user' });
    return null;
  } catch (error) {
    return error.exitCode === 0 ? null : `sluice ${args.join(' ')}: ${error.message}`;
  }
}

/** A folder with some history, the files that the manual names, and a config that leads only to loopback fakes. */
async function readersFolder() {
  const repos = REPOS.map((name) => repoItem(name, { pushed_at: new Date().toISOString() }));
  const github = await fakeGitHub({
    '/rate_limit': { resources: { core: { limit: 5000, remaining: 5000, reset: 0 } } },
    '/search/repositories': repos,
    ...Object.fromEntries(REPOS.map((name, index) => [`/repos/${name}`, repos[index]])),
    '/repos/acme/widget/issues': [],
    '/repos/acme/widget/releases': [],
  });
  const llm = await startFakeLlm((call) =>
    ('product' in JSON.parse(call.data) ? answerAsMapper : scoring(() => 0.5))(call),
  );
  const feed = await serveOnLoopback(() => ({ body: '<rss version="2.0"><channel><title>A</title></channel></rss>' }));
  const cli = commandLine({ GITHUB_API_URL: github.url, GITHUB_TOKEN: 'fake', SLUICE_PORT: '0' });
  const history = [distinct('widget', { url: 'https://github.com/acme/widget' }), distinct('gadget')];
  for (const name of ['signals.jsonl', 'history.jsonl']) cli.file(name, history);
  for (const name of ['policy.yaml', 'stricter.yaml']) cli.file(name, 'nearDuplicate: { threshold: 0.6 }');
  cli.file('history.csv', ['source,url,title', ...history.map((row) => Object.values(row).join())].join('\n'));
  cli.file('repos.csv', ['repo', ...REPOS].join('\n'));
  cpSync('examples', join(cli.folder, 'examples'), { recursive: true });
  const archive = archiveOf([...background(), ...REPOS.flatMap((name) => crowd(name, 60, 20))]);
  cpSync(archive, join(cli.folder, 'gharchive'), { recursive: true });
  expect(await cli.run('run', 'history.jsonl')).toMatchObject({ status: 0 });
  const config = JSON.stringify({
    icp: 'Small teams',
    llm: llm.config,
    sources: [{ name: 'blog', kind: 'feed', url: feed.url }],
    deliveries: [{ type: 'digest' }],
    map: { archive: './gharchive' },
  });
  cli.file('sluice.yaml', config);

  return async (args: string[]) => {
    if (args[0] === 'serve' || args.includes('--follow')) {
      const service = await startService(cli, ...args, '--port', '0');
      service.child.kill('SIGTERM');
      return service.ended;
    }
    if (args[0] !== 'init') return cli.run(...args);
    rmSync(join(cli.folder, 'sluice.yaml'));
    // What `init` writes names real sites, so no command may find it.
    return cli.run(...args).finally(() => cli.file('sluice.yaml', config));
  };
}

describe.each(PAGES)('%s', (page) => {
  const scripts = blocksOf(page, 'sh', 'console');
  const offline = scripts
    .filter((script) => !NEEDS_KAFKA.test(script))
    .flatMap(commandsIn)
    .filter((args) => !NEEDS_MORE.test(args.join(' ')));

  it('has only commands and options that exist', () => {
    expect(scripts.flatMap(commandsIn).flatMap((args) => objectionTo(args) ?? [])).toEqual([]);
    // In a sentence, a command may leave out its arguments or hold a placeholder.
    const mentions = [...proseOf(page).matchAll(/`(sluice [a-z][^`[…]*)`/g)].flatMap(([, text]) => commandsIn(text));
    expect(mentions.map(objectionTo).filter((objection) => /unknown|too many/.test(objection))).toEqual([]);
  });

  if (offline.length === 0) return;
  it('has commands that succeed, in order', { timeout: 240_000 }, async () => {
    const run = await readersFolder();
    for (const args of offline) {
      const { status, stdout, stderr } = await run(args);
      expect(status, `sluice ${args.join(' ')}\n${stdout}${stderr}`).toBe(0);
    }
  });
});

it('has only valid examples in its help', () => {
  let help = '';
  for (const command of everyCommand(buildProgram()))
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
  const examples = commandsIn(help);
  expect(examples.length).toBeGreaterThan(40);
  expect(examples.flatMap((args) => objectionTo(args) ?? [])).toEqual([]);
  expect(objectionTo(['board', '--colour'])).toContain('unknown option');
});
