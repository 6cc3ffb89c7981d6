import { expect, test } from 'vitest';
import { commandLine } from '../support/cli.js';
import { serve } from '../support/service.js';
import { heldMapConfig } from '../support/source-map.js';

test('a build gives its id before it ends, streams its progress to the end, and can be cancelled', async () => {
  const cli = commandLine();
  const { text, release, candidates } = await heldMapConfig();
  cli.file('sluice.yaml', text);
  const { url, call } = await serve(cli);
  const { id: first } = (await call('/api/map/builds', { candidates })).body;
  expect((await call(`/api/map/builds/${first}/cancel`, '')).body.status).toBe('cancelled');

  const { id } = (await call('/api/map/builds', { candidates })).body;
  let streamed = '';
  for await (const chunk of (await fetch(`${url}/api/map/builds/${id}/progress`)).body.pipeThrough(
    new TextDecoderStream(),
  )) {
    streamed += chunk;
    if (streamed.includes('"step":"rank"')) release();
  }
  const states = [...streamed.matchAll(/^event: progress\ndata: (.*)/gm)].map(([, data]) => JSON.parse(data));
  expect(states).toContainEqual(expect.objectContaining({ status: 'running', step: 'rank' }));
  expect(states.at(-1)).toMatchObject({ id, status: 'done', adds: ['acme/desk'] });

  expect((await call('/api/map/builds/none/progress')).status).toBe(404);
  for (const local of [{ site: 'https://site.example' }, { archive: '/' }])
    expect(await call('/api/map/builds', { candidates, ...local })).toMatchObject({
      status: 400,
      body: { error: expect.stringContaining('Unrecognized') },
    });
});
