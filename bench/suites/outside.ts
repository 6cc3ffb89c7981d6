import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { crowd, linesOf, times } from '../../test/support/archive.js';
import { scoring } from '../../test/support/fake-llm.js';
import type { Bench } from '../support/bench.js';
import { medians } from '../support/figures.js';
import { timeSluice } from '../support/processes.js';
import { writeLines } from '../support/stream.js';

const LLM_CALL_MS = 1000;
const ITEMS_A_FEED = 20;
const CANDIDATES = 600;

/** The features that wait on something outside, through the CLI. The feeds and the LLM are on loopback. */
export async function outside(bench: Bench) {
  const server = createServer(async (request, response) => {
    const body = request.method === 'POST' ? await completionFor(await json(request)) : feedAt(request.url);
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const base = `http://127.0.0.1:${server.address().port}`;

  const command =
    (config: object, ...args: string[]) =>
    async () => {
      const file = bench.path();
      writeFileSync(file, JSON.stringify(config));
      const { ms, peakMb } = await timeSluice([...args, '--config', file, '--data', bench.path()]);
      return { 'Time, s': ms / 1000, 'Peak MB': peakMb };
    };
  const scan = (count: number, deliveries = []) =>
    command(
      { deliveries, sources: times(count, (feed) => ({ name: `feed${feed}`, kind: 'feed', url: `${base}/${feed}` })) },
      'scan',
    );
  const analyse = async (count: number) => {
    const signals = times(count, (n) => ({
      source: `feed${n % 10}`,
      url: `https://blog.example/${n}`,
      title: `Made-up post number ${n}`,
    }));
    return command(
      { icp: 'Anyone.', llm: { model: 'fake', baseUrl: base } },
      'run',
      await writeLines(bench.path(), signals),
    );
  };
  const map = (files: number) => command({}, 'map', 'build', ...mapInput(bench, files));

  const rows = await medians(bench.rounds, {
    'Scan 1 feed': scan(1),
    'Scan 200 feeds': scan(200),
    'The same, with a digest': scan(200, [{ type: 'digest' }]),
    'Analyse 10 signals, at 1 s a call': await analyse(10),
    'Analyse 1,000': await analyse(1000),
    [`Map ${CANDIDATES} candidates from 10 archive files`]: map(10),
    'From 100 files': map(100),
  });
  server.close();
  return rows;
}

async function completionFor({ messages }) {
  await sleep(LLM_CALL_MS);
  return scoring(() => 0.5)({ data: messages[1].content }).body;
}

function feedAt(path: string) {
  const items = times(ITEMS_A_FEED, (n) => ({
    id: `${n}`,
    url: `https://blog.example${path}/${n}`,
    title: `Post ${n} of feed ${path}`,
    date_published: new Date().toISOString(),
  }));
  return { version: 'https://jsonfeed.org/version/1.1', title: path, items };
}

/** Each file has 18,000 made-up events, half of them on the candidates. */
function mapInput(bench: Bench, files: number): string[] {
  const [candidates, archive] = [bench.path(), bench.path()];
  const repos = times(CANDIDATES * 2, (n) => `owner${n}/tool${n}`);
  writeFileSync(candidates, ['repo', ...repos.slice(0, CANDIDATES)].join('\n'));
  mkdirSync(archive);
  for (let file = 0; file < files; file++) {
    const at = Date.UTC(2025, 0, 1, file);
    const name = `${new Date(at).toISOString().slice(0, 10)}-${file % 24}.json.gz`;
    writeFileSync(
      join(archive, name),
      gzipSync(linesOf(repos.flatMap((repo) => crowd(repo, 15, 3, at))), { level: 1 }),
    );
  }
  return ['--candidates', candidates, '--archive', archive];
}
