import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, it } from 'vitest';
import { commandLine } from '../support/cli.js';
import { distinct, manyDistinct } from '../support/made-up.js';
import { day, scratch } from '../support/sluice.js';
import { decided, flowIn } from './support.js';

const HOSTILE = '<img src=x onerror=alert(1)> "quoted" \u001b[2J';
const gem = { source: '<b>feed</b>', at: day(0), url: 'https://noise.example/gem?a="><script>', title: HOSTILE };
const EVENTS = [gem, distinct('kept', { at: day(3) }), decided(gem.url, 'BUILD')];
const POLICY = 'blocklist: {hosts: [noise.example]}';

describe('sluice replay', () => {
  it("gives the same bytes twice, in each form, and keeps users' text as text", async () => {
    const { folder, run, file } = commandLine();
    await run('run', file('events.jsonl', EVENTS));
    const replay = async (page, ...more) => {
      const { stdout, status } = await run('replay', '--policy', file('p.yaml', POLICY), '--html', page, ...more);
      return { status, stdout, page: readFileSync(join(folder, page), 'utf8') };
    };
    const [text, json] = [await replay('1.html'), await replay('2.html', '--json')];
    expect([await replay('3.html'), await replay('4.html', '--json')]).toEqual([text, json]);

    expect(text.status).toBe(0);
    expect(text.stdout).toMatch(/Cards queued +2 +1 +-1/);
    expect(text.stdout).toContain('It would have missed 1 of 1 approved card.');
    expect(text.stdout).not.toContain('\u001b');
    expect(JSON.parse(json.stdout).candidates[0].approved.examples).toMatchObject([
      { title: expect.stringContaining('<img') },
    ]);
    expect(text.page).toContain('&lt;img src=x');
    expect(text.page).not.toMatch(/<img|<script|<b>feed|<link|url\(|NaN|undefined/);
    expect(text.page.match(/<svg/g)).toHaveLength(2);
  });

  it('replays files without making a log, and names their bad rows', async () => {
    const { folder, run, file } = commandLine();
    const rows = [
      ...EVENTS,
      { source: 'feed' },
      distinct('theirs', { org: 'other' }),
      { ...gem, at: undefined, source: 'undated' },
    ];
    const args = ['replay', file('events.jsonl', rows), '--sweep', 'blocklist.hosts=[],noise.example', '--json'];
    const { stdout, stderr, status } = await run(...args);
    expect(JSON.parse(stdout)).toMatchObject({
      candidates: [
        { name: '[]', lost: { count: 0 } },
        { name: 'noise.example', approved: { dropped: 1 } },
      ],
      rejected: 1,
      ofOtherOrgs: 1,
    });
    expect([status, stderr]).toEqual([1, expect.stringContaining('events.jsonl:4:')]);
    expect((await run(...args)).stdout).toBe(stdout);
    expect(readdirSync(folder)).toEqual(['events.jsonl']);
  });

  it.each([
    [['--sweep', 'threshold'], 'write it like nearDuplicate.threshold=0.5'],
    [['--sweep', 'session.windowHours='], 'from 1 to 16 values'],
    [['--verify', '--policy', 'classic'], 'cannot be used with'],
    [['--baseline', 'classic'], '--baseline is for files'],
    [['--since', '2026-02-01', '--until', '2026-01-01'], 'ends before it starts'],
    [['absent.jsonl', '--policy', 'classic'], 'there is no such file'],
  ])('refuses %j', async (args, cause) => {
    expect(await commandLine().run('replay', ...args)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(cause),
    });
  });

  it('gives the same figures once its state has moved to disk, and leaves nothing there', async () => {
    const temporary = scratch();
    const { json, file } = commandLine({ TMPDIR: temporary });
    const signals = manyDistinct(5000, 's', (index) => ({ at: day(index / 500) }));
    const events = file(
      'events.jsonl',
      [0, 1, 2].flatMap((round) => signals.map((each) => ({ ...each, source: `r${round}` }))),
    );
    // The more values share the memory, the sooner they leave it.
    const values = Array.from({ length: 11 }, (_, index) => index + 1).join();
    const [{ baseline, candidates }] = await json('replay', events, '--sweep', `killList.days=${values}`);
    expect(baseline.signals).toEqual({ in: 15_000, dropped: { session: 10_000 }, queued: 5000 });
    expect(candidates.map(flowIn)).toEqual(candidates.map(() => flowIn(baseline)));
    expect(readdirSync(temporary)).toEqual([]);
  });

  const STREAM = resolve(import.meta.dirname, '../../../shared/data/stream-2021.jsonl.gz');
  it.skipIf(!existsSync(STREAM))(
    'gives the figures of a fresh classic run on real signals',
    { timeout: 240_000 },
    async () => {
      const [recorded, fresh] = [commandLine(), commandLine()];
      const [, [classic]] = await Promise.all([
        recorded.json('run', STREAM),
        fresh.json('run', STREAM, '--policy', 'classic'),
      ]);
      const [{ candidates }] = await recorded.json('replay', '--policy', 'classic');
      expect(flowIn(candidates[0])).toEqual(flowIn(classic));
    },
  );
});
