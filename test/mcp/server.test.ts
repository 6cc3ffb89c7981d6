import { expect, test } from 'vitest';
import { commandLine } from '../support/cli.js';
import { mcpClient } from '../support/mcp.js';
import { posts, until } from '../support/service.js';
import { heldMapConfig } from '../support/source-map.js';

test('a client reads the board, kills a card, and hears why its next signal was dropped', async () => {
  const cli = commandLine();
  const signals = posts(...Array.from({ length: 12 }, (_, index) => `Post${index}`));
  await cli.run('run', cli.file('signals.jsonl', signals));
  const { client, use } = await mcpClient(cli.folder);
  const { tools } = await client.listTools();
  const readOnly = Object.fromEntries(tools.map(({ name, annotations }) => [name, annotations.readOnlyHint]));
  expect(readOnly).toMatchObject({ board: true, why: true, sources: true, decide: false });

  const { total, cards } = await use('board');
  expect([total, cards.length, cards[0].title]).toEqual([12, 10, 'Post0']);
  expect(await use('decide', { subject: cards[0].id, decision: 'KILL', reason: 'not ours' })).toMatchObject({
    state: 'applied',
    status: 'killed',
  });
  await cli.run('run', cli.file('again.jsonl', [{ ...signals[0], source: 'forum' }]));
  const { card, verdicts } = await use('why', { name: signals[0].url });
  expect(card.decisions).toMatchObject([{ origin: 'mcp' }]);
  expect(verdicts.at(-1)).toMatchObject({ gate: 'kill-list', source: 'forum', earlier: { reason: 'KILL: not ours' } });
  expect((await use('sources')).sources).toContainEqual(expect.objectContaining({ source: 'blog', status: 'ACTIVE' }));

  await expect(use('decide', { subject: 'typo', decision: 'KILL' })).rejects.toThrow('is not a card id');
  await expect(use('board', { limit: 0 })).rejects.toThrow('limit');
});

test('a build gives its id at once, and goes on while the client asks after it', async () => {
  const cli = commandLine();
  const { text, release, candidates } = await heldMapConfig();
  cli.file('sluice.yaml', text);
  const { use } = await mcpClient(cli.folder);
  const { id } = await use('map_build', { candidates });
  await until(async () => expect(await use('map_status', { id })).toMatchObject({ status: 'running', step: 'rank' }));
  release();
  await until(async () => expect((await use('map_status', { id })).status).toBe('done'));
  expect((await use('map_show')).views).toMatchObject([{ slug: 'support-teams', repos: ['acme/desk'] }]);
  await until(async () =>
    expect((await use('sources')).sources).toMatchObject([{ source: 'acme/desk', listedBy: 'map' }]),
  );
});

test('ends when its client hangs up, having printed nothing else', async () => {
  const { child, ended } = commandLine().start('mcp');
  child.stdin.end();
  expect(await ended).toEqual({ status: 0, stdout: '', stderr: '' });
});
