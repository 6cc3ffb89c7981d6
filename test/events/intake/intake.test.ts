import { describe, expect, it } from 'vitest';
import { readDecision, readEvent, readScanEvent, readSignal } from '../../../src/events/intake/index.js';
import { Signal } from '../../../src/events/signal.js';
import { BadEvent } from '../../../src/runtime/errors.js';
import { readAll } from '../../support/rows.js';

const NOW = Date.UTC(2026, 5, 1);
const signal = (fields) => readSignal({ source: 'blog', title: 'Hello', ...fields }, NOW);

describe('a signal', () => {
  it('gets every field, in the order of the schema, and its defaults', () => {
    expect(Object.keys(signal({}))).toEqual(Object.keys(Signal.shape));
    expect(signal({ url: ' ', at: 0, stars: '' })).toMatchObject({
      org: 'default',
      at: NOW,
      url: null,
      metadata: null,
    });
  });

  it("takes the caller's org only if it names none", () => {
    expect(readSignal({ source: 's', title: 't' }, NOW, 'acme').org).toBe('acme');
    expect(readSignal({ source: 's', title: 't', org: 'own' }, NOW, 'acme').org).toBe('own');
  });

  it.each([
    [
      { title: 1984, cycle: 7 },
      { title: '1984', cycle: '7' },
    ],
    [
      { 'Content Hash': 'h', repo_id: 'a/b' },
      { contentHash: 'h', repoId: 'a/b', metadata: null },
    ],
    [{ url: ' HTTPS://Google.123.45/57.com ' }, { url: 'HTTPS://Google.123.45/57.com' }],
    [{ repoId: 'https://github.com/Acme/widget.js.git' }, { repoId: 'Acme/widget.js' }],
    [{ title: 'half \ud83d' }, { title: 'half \uFFFD' }],
    [{ score: 412, _source: 'x', metadata: '{"a":1}' }, { metadata: '{"a":1,"score":412,"_source":"x"}' }],
    [{ action: 'opened' }, { analysis: null, metadata: '{"action":"opened"}' }],
    [{ analysis: { icpScore: '' } }, { analysis: null }],
    [{ analysis: { icpScore: 0, why: 'x' } }, { analysis: { icpScore: 0 }, metadata: '{"analysis.why":"x"}' }],
    [JSON.parse('{"__proto__":{"url":"x"}}'), { url: null, metadata: '{"__proto__":{"url":"x"}}' }],
  ])('reads %j', (fields, expected) => {
    expect(signal(fields)).toMatchObject(expected);
  });

  const analysis = {
    icpScore: 0.8,
    revenuePotential: null,
    action: 'BUILD',
    techStackTags: ['rust', 'c'],
    brief: null,
  };
  it.each([
    { analysis },
    { analysis: JSON.stringify(analysis) },
    { 'analysis.icpScore': '0,8', 'analysis.action': 'build', analysis_tech_stack_tags: 'rust; c' },
    { icpScore: '80%', action: 'Build', techStackTags: "['rust', 'c']", revenuePotential: 'n/a' },
  ])('reads the analysis in %j', (fields) => {
    expect(signal(fields)).toEqual({ ...signal({}), analysis });
  });

  it.each([
    ['1e3', 1000],
    ['$5,000', 5000],
    ['1,234,567', 1234567],
    ['1,234.5', 1234.5],
    ['1.234,5 €', 1234.5],
    ['1\u00a0234', 1234],
    ['0,125', 0.125],
    ['１２', 12],
  ])('reads the number %s', (revenuePotential, expected) => {
    expect(signal({ revenuePotential }).analysis?.revenuePotential).toBe(expected);
  });

  it.each([
    [{ source: '' }, /^source is missing/],
    [{ title: null }, /url, title and repoId/],
    [{ title: ['a'] }, /^title is a list/],
    [{ Title: 'Other' }, /"title" is given twice/],
    [{ source: 'a\u009bb' }, /^source is "a\\u009bb".*control/],
    [{ org: 'o'.repeat(257) }, /^org .*256 characters/],
    [{ url: 'javascript:alert(1)' }, /^url is "javascript:alert\(1\)".*https/],
    [{ repoId: 'widget' }, /owner\/repo/],
    [{ repoId: 'acme/..' }, /owner\/repo/],
    [{ contentHash: 2 ** 60 }, /in quotes/],
    [{ icpScore: 80 }, /icpScore is 80.*0 to 1/],
    [{ revenuePotential: '1,234' }, /ambiguous; write 1234 or 1.234/],
    [{ revenuePotential: '0x10' }, /not a number/],
    [{ analysis: 'good' }, /^analysis is "good"/],
    [{ content: '日'.repeat(90_000) }, /256 KiB/],
    [{ notes: 'x'.repeat(300_000) }, /256 KiB/],
    [{ metadata: `${'['.repeat(50_000)}${']'.repeat(50_000)}` }, /64 levels/],
    [{ type: 'story' }, /^type is "story".*scan-request/],
    [{ type: 'scan-request' }, /send it to scan-events/],
    [{ subject: 'a/b', decision: 'KILL' }, /send it to kill-decisions/],
  ])('is refused with its cause (%#)', (fields, message) => {
    expect(() => signal(fields)).toThrow(message);
    expect(() => signal(fields)).toThrow(BadEvent);
  });
});

describe('a decision', () => {
  it('needs no type column, and is not taken for a signal when half filled', async () => {
    const { values } = await readAll(
      'Subject,Decision,Tags,Forever,Source,Title\na/b,kill,"go, c",YES,s,t\nc/d,,,,s,t',
    );
    expect(readEvent(values[0], NOW)).toMatchObject({
      kind: 'decision',
      event: { subject: 'a/b', decision: 'KILL', techStackTags: ['go', 'c'], forever: true, at: NOW },
    });
    expect(() => readEvent(values[1], NOW)).toThrow(/^decision is missing/);
  });

  it.each([
    [{ decision: 'maybe' }, /"maybe".*KILL, DISMISS/],
    [{ subject: '' }, /^subject is missing/],
    [{ forever: 'perhaps' }, /true or false/],
    [{ decision: 'BUILD', forever: true }, /only a KILL/],
    [{ type: 'signal' }, /send it to signals/],
  ])('is refused for %j', (fields, message) => {
    expect(() => readDecision({ subject: 'a/b', decision: 'KILL', ...fields }, NOW)).toThrow(message);
  });
});

describe('a scan event', () => {
  it('is told by its type, in any spelling', () => {
    expect(readEvent({ Type: 'SOURCE_SCORE', source: 's', score: '0' }, NOW, 'acme')).toEqual({
      kind: 'scan',
      event: { type: 'source-score', org: 'acme', source: 's', at: NOW, cycle: null, score: 0, reason: null },
    });
  });

  it.each([
    [{ source: 's' }, /^type is missing/],
    [{ type: 'source-score', source: 's' }, /^score is missing/],
    [{ type: 'source-score', source: 's', score: 8 }, /0 to 1/],
    [{ type: 'decision' }, /send it to kill-decisions/],
    [null, /not an object/],
  ])('is refused for %j', (row, message) => {
    expect(() => readScanEvent(row, NOW)).toThrow(message);
  });
});
