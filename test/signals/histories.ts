import fc from 'fast-check';
import { Policy, PRESETS } from '../../topology/policies.js';
import { hour } from '../support/sluice.js';

// Few subjects, titles and times, so that they collide; and times that fall on, and just off, the windows' edges.

const sometimes = (...values) => fc.oneof({ weight: 5, arbitrary: fc.constant(undefined) }, fc.constantFrom(...values));

const LINKS = [
  { url: 'https://a.example/one' },
  { url: 'http://www.a.example/one?utm_source=feed' },
  { url: 'https://a.example/two' },
  { url: 'https://b.example/one' },
  { url: 'https://b.example/one', repoId: 'acme/widget' },
  { url: 'https://news.b.example/three' },
  { url: 'https://c.example/four' },
  { url: 'https://github.com/acme/widget' },
  { repoId: 'Acme/Widget' },
  { url: 'https://github.com/acme/widget/issues/1' },
  { url: 'https://github.com/acme/widget/issues/2' },
  { url: 'https://github.com/acme/gadget' },
  { url: 'https://github.com/acme/gadget/issues/1' },
];
const TITLES = [
  'Fast vector search engine written from scratch',
  'Fast vector search engine written from scratch',
  'fast  VECTOR search engine written from scratch',
  'Fast vector search engine written',
  'Fast vector search engine written from scratch, part 2',
  'Slow vector search engine written from scratch',
  'Maintainers announce new governance model',
  'Maintainers announce governance model',
  'Benchmark results surprise everybody',
  'Weekly update',
  undefined,
];
const NAMES = [...LINKS.map(({ url, repoId }) => url ?? repoId), 'acme/widget', 'github:ACME/gadget'];

const at = fc
  .tuple(fc.constantFrom(0, 0, 0, 1, 2, 7, 8, 9, 16, 30), fc.constantFrom(0, 0, 0.25, 1, 5.75, 6, 14.75, 15, 23.75))
  .map(([days, hours]) => hour(days * 24 + hours));
const org = fc.constantFrom('default', 'default', 'default', 'default', 'other');

export const signal = fc
  .tuple(
    fc.constantFrom(...LINKS),
    fc.record({
      org,
      at,
      source: fc.constantFrom('feed', 'feed', 'forum', 'search'),
      title: fc.constantFrom(...TITLES),
      cycle: sometimes('c1', 'c2'),
      content: sometimes('A body.', 'A corrected body.'),
      contentHash: sometimes('h1'),
      fingerprint: sometimes('f1', 'f2'),
      campaignHook: sometimes('launch'),
      analysis: sometimes({ icpScore: 0 }, { icpScore: 0.8 }),
    }),
  )
  .map(([link, rest]) => ({ ...link, ...rest }));

export const decision = fc
  .record({
    type: fc.constant('decision'),
    org,
    at,
    subject: fc.constantFrom(...NAMES),
    decision: fc.constantFrom('KILL', 'KILL', 'DISMISS', 'DISMISS', 'BUILD', 'UNDO', 'UNDO'),
    title: sometimes(TITLES[0]),
  })
  .chain((row) =>
    row.decision === 'KILL' ? sometimes(true).map((forever) => ({ ...row, forever })) : fc.constant(row),
  );

/** `pick` chooses among the signals dropped so far, or the cards waiting for the LLM. */
export const action = (type: string) => fc.record({ type: fc.constant(type), pick: fc.nat(50), at });

/** Mostly signals. Each other kind of step has the weight given. */
export function history(...others: [fc.Arbitrary<object>, number][]) {
  const steps = [[signal, 16], ...others].map(([arbitrary, weight]) => ({ arbitrary, weight }));
  return fc.array(fc.oneof(...steps), { maxLength: 70, size: 'max' });
}

const oddPolicy = fc.record({
  killList: fc.record({ days: fc.constantFrom(0, 1, 7, 20) }),
  blocklist: fc.record({ hosts: fc.subarray(['b.example', 'news.b.example', 'ample']) }),
  ingestDedup: fc.record({ windowDays: fc.constantFrom(0, 0.25, 7, 16) }),
  contentHash: fc.record({ windowHours: fc.constantFrom(0, 1, 24, 400) }),
  nearDuplicate: fc.record({
    threshold: fc.constantFrom(0, 0.5, 0.72, 1),
    windowDays: fc.constantFrom(0, 1, 7, 30),
    scope: fc.constantFrom('window', 'cycle'),
  }),
  titleGuards: fc.record({ enabled: fc.boolean(), minWords: fc.constantFrom(1, 3, 5) }),
  sourceHook: fc.record({ windowHours: fc.constantFrom(0, 6, 24, 200) }),
  session: fc.record({ windowHours: fc.constantFrom(0, 6, 48) }),
  subjects: fc.record({ cover: fc.constantFrom('all', 'repos'), forgetAfterDays: fc.constantFrom(null, 1, 7) }),
  reopen: fc.record({ afterDays: fc.constantFrom(0, 1, 7), maxSimilarity: fc.constantFrom(0, 0.3, 0.9) }),
  boardDedup: fc.record({ enabled: fc.boolean() }),
});

export const POLICIES = Object.entries({
  default: fc.constant(PRESETS.default),
  classic: fc.constant(PRESETS.classic),
  odd: oddPolicy,
}).map(([name, settings]) => [name, settings.map((each) => Policy.parse(each))] as const);
