import { expect, it } from 'vitest';
import { daysAgo, NOW, scanner } from './scanning.js';

const node = (script: string, more = {}) =>
  scanner({ kind: 'command', command: [process.execPath, '-e', script], ...more });
const printing = (...rows) => `console.log(${JSON.stringify(rows.map((row) => JSON.stringify(row)).join('\n'))});`;

it('takes what a shell line prints, in any format, as its own source', async () => {
  const { signals } = await scanner({ kind: 'command', command: "printf 'Title,Source,stars\\nOne,other,3\\n'" })();
  expect(signals).toMatchObject([{ title: 'One', source: 'test', metadata: '{"stars":3}' }]);
});

it('tells the command when it last ran', async () => {
  const scan = node('console.log(JSON.stringify({ title: process.env.SLUICE_SCAN_SINCE }))');
  expect([...(await scan()).titles, ...(await scan(NOW + 1)).titles]).toEqual([daysAgo(7), daysAgo(0)]);
});

it('sets a bad row aside and keeps the others', async () => {
  const rows = [
    { title: 'One', at: daysAgo(3) },
    { url: 'ftp://x' },
    { type: 'source-score', score: 0.5 },
    { type: 'scan-completed' },
  ];
  expect(await node(printing(...rows))()).toMatchObject({
    isFailed: false,
    found: [{ event: { publishedAt: Date.parse(daysAgo(3)) } }, { kind: 'bad', line: 2 }, { event: { score: 0.5 } }],
  });
});

it('takes no output as nothing new', async () => {
  expect(await node('')()).toMatchObject({ isFailed: false, found: [] });
});

it.each([
  [
    `${printing({ title: 'One' })} process.exitCode = 3`,
    {},
    { reason: 'the command ended with status 3', titles: ['One'] },
  ],
  [printing({ type: 'scan-failed', reason: 'down' }), {}, { reason: 'down' }],
  ['setInterval(() => {}, 1000)', { timeoutSeconds: 0.2 }, { reason: 'the command ran for over 0.2 s' }],
  ['process.stdout.write(Buffer.alloc(40e6, 32))', {}, { reason: 'the command printed more than the limit of 32 MiB' }],
  ['', { command: ['no-such-program'] }, { reason: 'the command could not be started: ENOENT' }],
])('fails for %s %j', async (script, more, outcome) => {
  expect(await node(script, more)()).toMatchObject({ isFailed: true, ...outcome });
});
