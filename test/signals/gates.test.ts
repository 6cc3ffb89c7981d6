import { describe, expect, it, vi } from 'vitest';
import { applyPolicy, tick } from '../../src/control/orders.js';
import { WindowSegment } from '../../src/runtime/state/window-segment.js';
import { Policy, PRESETS } from '../../topology/policies.js';
import { decision, NEWS, RETOLD, STORY, signal, WIDGET } from '../board/rows.js';
import { Pipeline } from '../support/pipeline.js';
import { day } from '../support/sluice.js';

const A = 'https://a.example/story';
const B = 'https://b.example/story';
const SECOND = 1 / 3600;

/** The gate that drops the last row, or null if it is queued. */
async function gateOf(rows, policy = {}) {
  const pipeline = new Pipeline();
  await pipeline.append('control', applyPolicy.event(null, 0, Policy.parse(policy)));
  for (const row of rows) await pipeline.send(row);
  return pipeline.events('verdicts').at(-1).gate;
}

describe('a window holds up to its edge, before and after', () => {
  it.each([
    ['ingest-dedup', 168, signal(0, A, STORY), 'seen'],
    ['content-hash', 24, signal(0, A, STORY.toUpperCase()), 'seen'],
    ['near-duplicate', 168, signal(0, B, RETOLD), null],
    ['source-hook', 24, signal(0, A, NEWS), 'seen'],
    ['session', 6, signal(0, A, NEWS, { source: 'forum' }), 'seen'],
  ])('%s: %d hours', async (gate, hours, row, beyond) => {
    const gates = [];
    for (const gap of [hours - SECOND, SECOND - hours, hours, -hours])
      gates.push(await gateOf([signal(gap, A, STORY), row]));
    expect(gates).toEqual([gate, gate, beyond, beyond]);
  });

  it('kill-list: from any time before, until the seventh day ends', async () => {
    const gates = [];
    for (const hours of [-1000, 168 - SECOND, 168])
      gates.push(await gateOf([decision(0, A, 'KILL'), signal(hours, A)]));
    expect(gates).toEqual(['kill-list', 'kill-list', null]);
  });

  it('board-dedup: one UTC date', async () => {
    const first = signal(0, A, STORY, { fingerprint: 'f' });
    expect(await gateOf([first, signal(15 - SECOND, B, NEWS, { fingerprint: 'f' })])).toBe('board-dedup');
    expect(await gateOf([first, signal(15, B, NEWS, { fingerprint: 'f' })])).toBeNull();
  });
});

describe('the blocklist', () => {
  const policy = { blocklist: { hosts: ['Spam.example', '*.ads.example', 'bücher.example'] } };

  it.each([
    ['https://spam.example/a', 'blocklist'],
    ['https://WWW.spam.example:8443/a', 'blocklist'],
    ['https://deep.in.spam.example./a', 'blocklist'],
    ['https://good.example@spam.example/a', 'blocklist'],
    ['https://ads.example', 'blocklist'],
    ['https://xn--bcher-kva.example/a', 'blocklist'],
    ['https://notspam.example/a', null],
    ['https://spam.example.org/a', null],
    ['https://good.example/?from=spam.example', null],
  ])('judges %s', async (url, gate) => {
    expect(await gateOf([signal(0, url)], policy)).toBe(gate);
  });

  it.each(['https://spam.example/path', 'spam.example/path', 'spam.example:8080', 'two words', ''])(
    'refuses the entry "%s", which would block more or less than it says',
    (host) => expect(() => Policy.parse({ blocklist: { hosts: [host] } })).toThrow('expected a host'),
  );
});

describe('titles alone', () => {
  it.each([
    ['two words', signal(0, A, 'Weekly update'), signal(0, B, 'Weekly update')],
    ['numbers', signal(0, A, `${STORY}, Part 2`), signal(0, B, `${STORY}, Part III`)],
    ['two repos', signal(0, WIDGET, STORY), signal(0, 'https://github.com/acme/gadget', STORY)],
    ['one host', signal(0, A, `${STORY} on Windows`), signal(0, `${A}-2`, `${STORY} on Linux`)],
  ])('do not merge across %s, except under classic', async (_, ...rows) => {
    expect(await gateOf(rows)).toBeNull();
    expect(await gateOf(rows, PRESETS.classic)).toBe('near-duplicate');
  });
});

describe('one title on many repos', () => {
  it('leaves board-dedup no more passes of one key to walk than one repo does', async () => {
    const add = vi.spyOn(WindowSegment.prototype, 'add');
    await gateOf(Array.from({ length: 50 }, (_, n) => signal(0, `${WIDGET}-${n}`, STORY)));
    const passes = add.mock.calls.map(([{ key }], call) => [key, add.mock.contexts[call]]);
    add.mockRestore();
    const copies = passes.map(([key, window]) => passes.filter((pass) => pass[0] === key && pass[1] === window).length);
    expect(Math.max(...copies)).toBe(1);
  });
});

describe('classic', () => {
  it('queues a page again the next day, and a repo after seven', async () => {
    const again = (url, hours) => gateOf([signal(0, url, STORY), signal(hours, url, NEWS)], PRESETS.classic);
    expect([await again(A, 24), await again(WIDGET, 167), await again(WIDGET, 168)]).toEqual([null, 'seen', null]);
  });

  it('remembers that a signal merged by board-dedup passed source-hook', async () => {
    const rows = [signal(0, A, STORY, { source: 'forum' }), signal(2, B, STORY), signal(4, B, NEWS)];
    expect(await gateOf(rows, PRESETS.classic)).toBe('source-hook');
  });
});

describe('ticks', () => {
  async function gateAfterTicks(...days) {
    const pipeline = new Pipeline();
    await pipeline.send(signal(0, A, STORY));
    for (const each of days) await pipeline.append('control', tick.event(null, Date.parse(day(each)), null));
    await pipeline.restart();
    await pipeline.send(signal(0, A, STORY));
    return pipeline.events('verdicts').at(-1).gate;
  }

  it('forget nothing inside its window', async () => {
    expect(await gateAfterTicks(-20, 6.9)).toBe('ingest-dedup');
  });

  it('forget nothing of a backfill inside the horizon', async () => {
    expect(await gateAfterTicks(200, 206.9)).toBe('ingest-dedup');
  });

  it('forget what is past both, but never a card', async () => {
    expect(await gateAfterTicks(200, 207.1)).toBe('seen');
  });
});
