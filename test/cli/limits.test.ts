import { appendFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { Signal } from '../../src/events/signal.js';
import { EmbeddedLog } from '../../src/runtime/embedded/embedded-log.js';
import { codecOf } from '../../src/runtime/wire/codec.js';
import { BIN, commandLine } from '../support/cli.js';
import { type Served, serveOnLoopback } from '../support/loopback.js';
import { distinct } from '../support/made-up.js';

const MIB = 1024 * 1024;
const HEAP_MIB = 160;
const PEAK_MIB = 400;
/** The heap's cap does not cover buffers, so the process also reports its peak. */
const REPORT_PEAK = 'data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))';

function capped() {
  const cli = commandLine({}, [process.execPath, `--max-old-space-size=${HEAP_MIB}`, '--import', REPORT_PEAK, BIN]);
  async function run(...args: string[]) {
    const { status, stdout, stderr } = await cli.run(...args, '--threads', '1');
    expect(Number(/peak (\d+)/.exec(stderr)?.[1]) / 1024, stderr.slice(0, 1000)).toBeLessThan(PEAK_MIB);
    return { status, said: stdout + stderr };
  }
  const titles = async () => (await cli.json('board', '--all')).map(({ title }) => title.split(' ')[0]).sort();
  return { ...cli, run, titles };
}

const line = (name: string) => `${JSON.stringify(distinct(name))}\n`;
/** Gzip's members add up: this is a gibibyte of one byte. */
const bomb = (byte: string) => Buffer.concat(Array(128).fill(gzipSync(Buffer.alloc(8 * MIB, byte))));

describe('under a memory cap', () => {
  it('refuses an event that is larger than the memory, and runs those around it', async () => {
    const { run, file, folder, titles } = capped();
    const path = join(folder, file('huge.jsonl', `${line('before')}{"source":"blog","title":"`));
    const filler = Buffer.alloc(50 * MIB, 'x');
    for (let written = 0; written < PEAK_MIB; written += 50) appendFileSync(path, filler);
    appendFileSync(path, `"}\n${line('after')}`);
    expect(await run('run', path)).toEqual({ status: 1, said: expect.stringContaining('256 KiB') });
    expect(await titles()).toEqual(['after', 'before']);
  });

  it('refuses a gzip bomb, and keeps the rows before it', async () => {
    const { run, file, titles } = capped();
    const name = file('bomb.gz', Buffer.concat([gzipSync(line('before')), bomb('x')]));
    expect(await run('run', name)).toEqual({ status: 2, said: expect.stringContaining('gzip bomb') });
    await run('run');
    expect(await titles()).toEqual(['before']);
  });

  it('refuses deep nesting, and runs the events around it', async () => {
    const { run, file, titles } = capped();
    const deep = `{"source":"blog","title":"Deep","more":${'['.repeat(100_000)}${']'.repeat(100_000)}}\n`;
    const name = file('deep.jsonl', line('before') + deep + line('after'));
    expect(await run('run', name)).toEqual({ status: 1, said: expect.stringContaining('64 levels') });
    expect(await titles()).toEqual(['after', 'before']);
  });

  it('dead-letters Avro whose length is corrupt, and moves on', async () => {
    const { run, file, folder, json, titles } = capped();
    await run('run', file('before.jsonl', line('before')));
    const log = new EmbeddedLog(join(folder, '.sluice/log'));
    const twoBillion = Buffer.from([0xfe, 0xff, 0xff, 0xff, 0x0f]);
    const values = [Buffer.concat([codecOf(Signal).header, twoBillion]), Buffer.from(line('after'))];
    await log.append([{ topic: 'signals', partition: 0, records: values.map((value) => ({ key: null, value })) }]);
    await log.close();
    await run('run');
    expect(await json('export', 'dead-letters')).toMatchObject([{ cause: expect.stringContaining('Avro is corrupt') }]);
    expect(await titles()).toEqual(['after', 'before']);
  });

  const rss = (inner: string) => `<rss version="2.0"><channel><title>Feed</title>${inner}</channel></rss>`;
  const replies: [string, () => Served, RegExp][] = [
    ['an endless reply', () => ({ body: Buffer.alloc(20 * MIB, ' '), isEndless: true }), /limit of 16 MiB/],
    ['a gzip bomb', () => ({ body: bomb(' '), headers: { 'content-encoding': 'gzip' } }), /limit of 16 MiB/],
    ['deep XML', () => ({ body: rss('<a>'.repeat(200_000) + '</a>'.repeat(200_000)) }), /not a whole RSS/],
    ['millions of elements', () => ({ body: rss('<item><a/></item>'.repeat(900_000)) }), /limit of/],
    [
      'millions of JSON items',
      () => ({ body: `{"version":"https://jsonfeed.org/version/1","items":[${'{},'.repeat(5e6)}{}]}` }),
      /limit of/,
    ],
  ];
  it.each(replies)('fails the scan of a feed that sends %s, and scans the next', async (_, reply, cause) => {
    const { run, file, titles } = capped();
    const good = { body: rss('<item><title>Sound news of today</title><link>https://a.example/1</link></item>') };
    const { url } = await serveOnLoopback(({ path }) => (path === '/bad' ? reply() : good));
    const sources = ['bad', 'good'].map((name) => ({ name, kind: 'feed', url: `${url}/${name}` }));
    file('sluice.yaml', JSON.stringify({ sources }));
    expect(await run('scan')).toEqual({ status: 1, said: expect.stringMatching(cause) });
    expect(await titles()).toEqual(['Sound']);
  });

  it('reads a long feed that is within the limits', async () => {
    const { run, file, titles } = capped();
    const notes = `<description><![CDATA[${'<p>Notes on what was said, with <a href="/more">a link</a>.</p>'.repeat(20)}]]></description>`;
    const old = `<item><title>Old</title><pubDate>Tue, 24 Mar 2020 15:00:00 GMT</pubDate>${notes}</item>`;
    const { url } = await serveOnLoopback(() => ({
      body: rss(`${old.repeat(3000)}<item><title>Newest</title></item>`),
    }));
    file('sluice.yaml', JSON.stringify({ sources: [{ name: 'podcast', kind: 'feed', url }] }));
    expect(await run('scan')).toMatchObject({ status: 0 });
    expect(await titles()).toEqual(['Newest']);
  });

  it('refuses a config that is larger than the memory', async () => {
    const { run, file, folder } = capped();
    truncateSync(join(folder, file('sluice.yaml', '')), PEAK_MIB * MIB);
    expect(await run('board')).toEqual({ status: 2, said: expect.stringContaining('4 MiB') });
  });

  it.each([
    ['nests deeply', () => `icp: ${'['.repeat(100_000)}${']'.repeat(100_000)}`, /sluice\.yaml/],
    [
      'multiplies aliases',
      () =>
        [...'abcdefghij']
          .map((name, at, names) => `${name}: &${name} [${Array(9).fill(at ? `*${names[at - 1]}` : 'x')}]`)
          .join('\n'),
      /alias/,
    ],
  ])('refuses a config that %s', async (_, content, cause) => {
    const { run, file } = capped();
    file('sluice.yaml', content());
    expect(await run('board')).toEqual({ status: 2, said: expect.stringMatching(cause) });
  });
});
