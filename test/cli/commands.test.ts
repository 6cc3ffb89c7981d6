import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { buildProgram } from '../../src/cli/program.js';
import { decision, NEWS, RETOLD, STORY, signal, WIDGET } from '../board/rows.js';
import { commandLine } from '../support/cli.js';
import { hour } from '../support/sluice.js';

const A = 'https://a.example/story';
const B = 'https://b.example/story';

describe('the command line', () => {
  it('runs, shows, explains and decides', async () => {
    const { run, json, file } = commandLine();
    const events = file('in.jsonl', [signal(0, A, STORY), signal(1, B, RETOLD), signal(2, `${WIDGET}/issues/1`, NEWS)]);
    expect((await run('run', events)).stdout).toMatch(/Signals +3\n +dropped by near-duplicate +1 +33\.3%.*\n +queued/);
    expect((await run('board')).stdout).toContain(STORY);
    expect((await run('why', B)).stdout).toMatch(/Merged into a\.example\/story.*dropped by near-duplicate/s);
    expect((await run('decide', 'acme/widget', 'kill', '--forever', '--tags', 'go, c')).stdout).toMatch(
      /1 other card of acme\/widget.*its scans, are blocked forever/s,
    );
    expect((await run('kills')).stdout).toMatch(/1 active KILL.*acme\/widget.*go, c/s);
    expect((await run('readmit', B)).stdout).toContain('now has its own card');
    expect((await json('board')).map(({ url }) => url)).toEqual([B, A]);
    expect(await json('stats', '--since', hour(0.5), '--until', hour(2))).toMatchObject([{ signals: { in: 2 } }]);
  });

  it('dead-letters bad rows, runs the rest, and exits 1', async () => {
    const { run, json, file } = commandLine();
    const rows = [signal(0, A), signal(0, 'javascript:alert(1)'), { url: B }].map((row) => JSON.stringify(row));
    const { status, stdout, stderr } = await run('run', file('in.jsonl', rows.join('\n')), '--json');
    expect(status).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({ signals: { in: 1, queued: 1 }, rejected: 2 });
    expect(stderr).toMatch(/in\.jsonl:2: .*url.*\nin\.jsonl:3: .*source/);
    expect(await json('export', 'dead-letters')).toMatchObject([2, 3].map((line) => ({ file: 'in.jsonl', line })));
  });

  it.each([
    [['run', 'missing.jsonl'], 2, 'no such file'],
    [['run', '--stage', 'nope'], 2, 'there is no stage nope'],
    [['board', '--limit', '0'], 2, 'whole number'],
    [['bored'], 2, 'Did you mean board'],
    [['decide', A, 'MAYBE'], 2, 'is not a decision'],
    [['decide', A, 'UNDO'], 1, 'no decision to undo'],
    [['why', A], 1, 'Nothing about'],
  ])('answers %j with exit status %d', async (args, status, message) => {
    const ended = await commandLine().run(...args);
    expect(ended.status).toBe(status);
    expect(ended.stdout + ended.stderr).toContain(message);
  });

  it('applies what policy show printed, and refuses a misspelt setting by name', async () => {
    const { run, json, file } = commandLine();
    await run(
      'policy',
      'apply',
      file('mine.yaml', 'extends: classic\nblocklist:\n  hosts: [spam.example]\nsession:\n'),
    );
    const shown = file('shown.yaml', (await run('policy', 'show')).stdout);
    await run('policy', 'apply', shown, '--data', 'copy');
    expect(await json('policy', 'diff', 'classic', '--data', 'copy')).toEqual([
      { setting: 'blocklist.hosts', from: ['spam.example'], to: [] },
    ]);
    expect(await run('policy', 'apply', file('bad.yaml', 'sesion: {windowHours: 1}'))).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('sesion is not a setting'),
    });
  });

  it("keeps users' text from the terminal's controls, and from a spreadsheet's formulas", async () => {
    const { run, json, file } = commandLine();
    const title = '=1+1 \u001b[2J\u009b31m\u202eevil\r\nforged line';
    const rows = [signal(0, A, title), decision(1, B, 'KILL', { reason: title, forever: true }), { type: title }];
    const outputs = [await run('run', file('in.jsonl', rows))];
    for (const args of [['board'], ['board', '--json'], ['why', A], ['kills']]) outputs.push(await run(...args));
    for (const { stdout, stderr } of outputs) {
      expect(stdout + stderr).toContain('evil');
      expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]|\u202e|\nforged/u);
    }
    expect(await json('board')).toMatchObject([{ title }]);
    const { stdout: csv } = await run('board', '--csv');
    expect(csv).toContain(`'=1+1`);
    expect(csv).not.toMatch(/[^\P{Cc}\r\n]|\u202e/u);
  });

  it('takes options from SLUICE_ variables, and events from standard input', async () => {
    const { folder, start, run } = commandLine({
      SLUICE_DATA: 'there',
      SLUICE_ORG: 'acme',
      SLUICE_JSON: '1',
      SLUICE_BROKERS: '',
    });
    const { child, ended } = start('run', '-');
    child.stdin.end(`source,url\nfeed,${A}\n`);
    expect(JSON.parse((await ended).stdout).signals.queued).toBe(1);
    expect(JSON.parse((await run('board')).stdout)).toMatchObject({ org: 'acme', url: A });
    expect((await run('board', '--org', 'other')).stdout).toBe('');
    expect([existsSync(join(folder, 'there')), existsSync(join(folder, '.sluice'))]).toEqual([true, false]);
  });

  it('runs, decides and answers beside a follower, which stops cleanly', async () => {
    const { start, json, file } = commandLine();
    const follower = start('run', '--follow');
    await vi.waitFor(() => expect(follower.output.stderr).toContain('following'), { timeout: 30_000 });
    expect(await json('run', file('in.jsonl', [signal(0, A), signal(0, B)]))).toMatchObject([
      { signals: { queued: 2 } },
    ]);
    expect(await json('decide', A, 'KILL')).toMatchObject([{ state: 'applied', status: 'killed' }]);
    expect(await json('board')).toMatchObject([{ url: B }]);
    follower.child.kill('SIGINT');
    expect((await follower.ended).status).toBe(0);
  });

  it('has a description and examples for every command', async () => {
    const program = await buildProgram();
    expect(program.commands.length).toBeGreaterThan(10);
    for (const command of program.commands) {
      let help = '';
      command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
      expect(command.description(), command.name()).not.toBe('');
      expect(help).toMatch(new RegExp(`Examples:\\n.*sluice ${command.name()}`, 's'));
    }
  });
});
