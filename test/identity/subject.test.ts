import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { cardIdOf, identify, identifyName, isCardId, repoOf } from '../../src/identity/subject.js';

const of = (fields) => identify({ source: 'news', url: null, title: null, repoId: null, ...fields });

describe('the subject of a signal', () => {
  it.each([
    'https://github.com/Acme/Widget',
    'http://www.github.com/acme/widget/',
    'https://github.com/acme/widget.git',
    'https://github.com/acme/widget?tab=readme-ov-file#install',
    'https://github.com/acme/widget/tree/main',
    'https://github.com/acme/widget/blob/master/README.md#usage',
    'https://raw.githubusercontent.com/acme/widget/refs/heads/main/README.md',
  ])('is the repo for %s', (url) => {
    expect(of({ url })).toMatchObject({ subject: 'acme/widget', repo: 'acme/widget' });
  });

  it.each([
    ['https://github.com/Acme/Widget/issues/7#issuecomment-12345', 'github.com/acme/widget/issues/7'],
    ['https://github.com/acme/widget/releases/tag/v1.2', 'github.com/acme/widget/releases/tag/v1.2'],
    ['https://github.com/acme/widget/tree/main/docs', 'github.com/acme/widget/tree/main/docs'],
    ['https://github.com/acme/widget/blob/main/docs/README.md', 'github.com/acme/widget/blob/main/docs/README.md'],
    ['https://github.com/acme/widget/blob/main/index.html', 'github.com/acme/widget/blob/main/index.html'],
    ['https://raw.githubusercontent.com/Acme/widget/main/NEWS', 'raw.githubusercontent.com/acme/widget/main/NEWS'],
  ])('is its own, and belongs to the repo, for %s', (url, subject) => {
    expect(of({ url })).toMatchObject({ subject, repo: 'acme/widget' });
  });

  it.each([
    'github.com/acme',
    'github.com/topics/rust',
    'github.com/orgs/acme',
    'github.com/sponsors/acme',
    'gist.github.com/acme/abc',
    'github.com.example.org/acme/widget',
  ])('belongs to no repo for %s', (subject) => {
    expect(of({ url: `https://${subject}` })).toMatchObject({ subject, repo: null });
  });

  it('is the repo in repoId when there is no URL', () => {
    const repo = { subject: 'acme/widget', repo: 'acme/widget', host: 'github.com' };
    expect(of({ repoId: 'Acme/Widget' })).toEqual(repo);
    expect(of({ repoId: 'Acme/Widget', title: 'Widget has 100 stars' })).toEqual(repo);
  });

  it('is the page, belonging to the repoId, when there are both', () => {
    expect(of({ url: 'https://WWW.Example.com/post', repoId: 'acme/widget' })).toEqual({
      subject: 'example.com/post',
      repo: 'acme/widget',
      host: 'example.com',
    });
  });

  it('is the source and the folded title when there is nothing else', () => {
    expect(of({ title: '  Große   NEWS ' })).toEqual({ subject: '[news] grosse news', repo: null, host: null });
    expect(of({ repoId: '12345' }).subject).toBe('[news] 12345');
  });

  it('is the trimmed text of a link that no parser accepts', () => {
    expect(of({ url: ' https://Google.123.45/57.com ' })).toEqual({
      subject: 'https://Google.123.45/57.com',
      repo: null,
      host: 'google.123.45',
    });
  });

  it('never collides with a subject of another kind or source', () => {
    const signals = [
      { repoId: 'wiki/page' },
      { url: 'http://wiki/page' },
      { title: 'wiki/page' },
      { source: 'a] b', title: 'c' },
      { source: 'a', title: 'b] c' },
      { source: '::1', title: '' },
      { url: 'http://[::1]' },
    ];
    expect(new Set(signals.map((signal) => of(signal).subject)).size).toBe(signals.length);
  });
});

describe('a name that a person types', () => {
  it.each([
    ' Acme/Widget ',
    'acme/widget/',
    'acme/widget.git',
    'github:acme/widget',
    'GitHub.com/acme/widget',
    'www.github.com/acme/widget/tree/main',
    'git@github.com:Acme/Widget.git',
    'ssh://git@github.com/acme/widget.git',
    'git+https://github.com/acme/widget.git',
  ])('finds the repo in "%s"', (name) => {
    expect(identifyName(name).subject).toBe('acme/widget');
    expect(repoOf(name)).toBe('acme/widget');
  });

  it.each([
    ['www.Example.com/post/?utm_source=x', 'example.com/post'],
    ['example.com:8080/post', 'example.com:8080/post'],
    ['youtu.be/abc', 'youtube.com/watch?v=abc'],
    ['[news] Big  News', '[news] big news'],
    ['hacker-news', 'hacker-news'],
    ['someone@example.com', 'someone@example.com'],
  ])('reads "%s" as %s, which is no repo', (name, subject) => {
    expect(identifyName(name).subject).toBe(subject);
    expect(repoOf(name)).toBeNull();
  });

  const pieces = (...choices) => fc.array(fc.constantFrom(...choices), { maxLength: 6 }).map((all) => all.join(''));
  const url = fc
    .tuple(
      fc.constantFrom('http://', 'HTTPS://', 'https://user:secret@'),
      fc.oneof(fc.constant(''), pieces('www.', 'm.', 'amp.', 'en.', 'co.', 'old.')),
      fc.constantFrom(
        ...'example.com example.com. wiki [::1] 10.0.0.1 ï.at a.123.45 github.com raw.githubusercontent.com youtu.be youtube.com x.com reddit.com arxiv.org wikipedia.org'.split(
          ' ',
        ),
      ),
      fc.constantFrom('', '', ':80', ':443', ':8080'),
      pieces(
        ...'/ /Acme /a.git /amp /index.html /why-we-left-it /tree /README /watch /v /abs/2101.00001 /a/status/1 /r/a/comments/b /changelog /.. % %2 %35 %2e %2f %C3%A9 %ff é { +'.split(
          ' ',
        ),
      ),
      pieces(..."? ?v=a &b=1 &amp; amp; &ref=a &utm_source=a &si=1 %20 %3F = # #/ #! #1.2 :~: ' %5B".split(' ')),
    )
    .map((parts) => parts.join(''));
  const text = fc.oneof(fc.string({ unit: 'binary' }), pieces(...'[]\\ \n.Aßẞİıς\u0307\u0301\u0345\u200b´ŉǰ™℃'));

  it('finds any subject by the name that is shown for it', () => {
    const signal = fc.oneof(
      fc.record({ url: fc.oneof(url, url, fc.webUrl()) }),
      fc.record({ source: text, title: text }),
    );
    const isStable = fc.property(signal, (fields) => {
      const { subject } = of(fields);
      expect(identifyName(subject).subject).toBe(subject);
    });
    fc.assert(isStable, { seed: 1, numRuns: 5000 });
  });
});

describe('a card id', () => {
  it('is 16 hex digits that never change', () => {
    expect(cardIdOf('default', 'acme/widget')).toBe('7db0ccd7569f04aa');
  });

  it('differs between orgs, however their names end', () => {
    expect(cardIdOf('a:b', 'c')).not.toBe(cardIdOf('a', 'b:c'));
  });

  it('is told from other names', () => {
    expect(['0123456789abcdef', '0123456789abcde', 'acme/widget12345'].map(isCardId)).toEqual([true, false, false]);
  });
});
