import { describe, expect, it } from 'vitest';
import { factsOf } from '../../src/source-map/facts.js';
import { gateAll } from '../../src/source-map/gate.js';
import { contentClue } from '../../src/source-map/prefilter/content.js';
import { planFrom, rankingFrom } from '../../src/source-map/questions.js';
import { readCandidate } from '../../src/source-map/read-candidate.js';
import { Policy } from '../../topology/policies.js';
import { PLAN } from '../support/source-map.js';

const RANKING = {
  category: 'adjacent',
  nicheTags: ['support-teams'],
  rollup: null,
  isAntiPattern: false,
  isContent: false,
  categoryFit: 0.7,
  audienceFit: 0.8,
  evidenceText: 'x',
  evidenceUrl: null,
};

function candidate(
  { people = 100, contributors = 20, probe = {}, coverage = {}, ranking = {}, ...more },
  repo = 'a/b',
) {
  const seen = { from: 0, to: 9, timeShare: 1, pushShare: 0.6, starShare: 0.03, isCutOff: false, ...coverage };
  const figures = {
    kind: 'archive',
    people,
    contributors,
    stargazers: people - contributors,
    maintainers: Math.min(1, contributors),
  };
  const measured = {
    ...figures,
    contributorRatio: contributors / (people || 1),
    signalsPerPerson: 2,
    coverage: seen,
    ...probe,
  };
  return { ...factsOf(repo, {}), ownHits: 0, probe: measured, ranking: { ...RANKING, ...ranking }, ...more };
}

describe('the map gate', () => {
  const rest = { probe: { kind: 'rest' } };
  const rival = { ranking: { category: 'competitor' } };
  const brief = { coverage: { timeShare: 0.01 } };

  it.each([
    ['a ratio of exactly 5%', { contributors: 5 }, 'activated'],
    ['a ratio under 5%', { contributors: 4 }, 'rejected contributor-ratio'],
    ['such a ratio on its own repo', { contributors: 4, isOwn: true }, 'activated'],
    ['such a ratio on a competitor with 200 people', { people: 200, contributors: 2, ...rival }, 'activated'],
    ['such a ratio on a competitor with 199', { people: 199, contributors: 2, ...rival }, 'rejected contributor-ratio'],
    ['nobody', { people: 0, contributors: 0 }, 'rejected no-people'],
    ['9 people', { people: 9, contributors: 5 }, 'review few-people'],
    ['10 people', { people: 10, contributors: 5 }, 'activated'],
    ['100 signals a person', { probe: { signalsPerPerson: 100 } }, 'activated'],
    ['101 signals a person', { probe: { signalsPerPerson: 101 } }, 'review firehose'],
    ['only maintainers', { people: 20, probe: { maintainers: 20 } }, 'review maintainers-only'],
    ['no valid tag', { ranking: { nicheTags: [] } }, 'review untagged'],
    ['an anti-pattern', { ranking: { isAntiPattern: true } }, 'rejected anti-pattern'],
    ['content', { ranking: { isContent: true }, people: 9, contributors: 5 }, 'rejected content'],
    [
      'a near subject with the wrong audience',
      { ranking: { categoryFit: 0.9, audienceFit: 0.1 } },
      'rejected poor-fit',
    ],
    ['nobody in a few hours', { people: 0, contributors: 0, ...brief }, 'review insufficient-evidence'],
    ['30 stars in a few hours', { people: 30, contributors: 0, ...brief }, 'review insufficient-evidence'],
    ['nobody in 30 days of REST', { people: 0, contributors: 0, ...rest }, 'review insufficient-evidence'],
    [
      'a rush of stars that fills REST',
      { people: 300, contributors: 0, ...rest, coverage: { isCutOff: true } },
      'review insufficient-evidence',
    ],
    [
      'a competitor that REST saw 150 people on',
      { people: 150, contributors: 1, ...rest, ...rival },
      'review insufficient-evidence',
    ],
    ["good figures in 2026's mix", { coverage: { pushShare: 0.95, starShare: 0.002 } }, 'review insufficient-evidence'],
    [
      'a new repo whose stars the archive lacks',
      { people: 10, contributors: 6, stars: 900, createdAt: 5 },
      'review insufficient-evidence',
    ],
  ])('takes %s', (_, facts, expected) => {
    const [{ decision, rules }] = gateAll([candidate(facts)], Policy.parse({}));
    expect([decision, ...rules].join(' ')).toBe(expected);
  });

  it('fills the map by fit and people, never by stars, and takes a renamed repo once', () => {
    const all = [
      candidate({ people: 30, stars: 90_000 }, 'a/famous'),
      candidate({ people: 90, ranking: { audienceFit: 0.3 } }, 'a/misfit'),
      candidate({ people: 60, repoId: 1 }, 'a/busy'),
      candidate({ people: 60, repoId: 1 }, 'a/former-name'),
    ];
    const verdicts = gateAll(all, Policy.parse({ mapGate: { maxSources: 2 } }));
    expect(verdicts.map(({ repo, rules }) => [repo, ...rules].join(' '))).toEqual([
      'a/busy',
      'a/former-name duplicate',
      'a/famous',
      'a/misfit map-full',
    ]);
  });
});

describe('the prefilter', () => {
  const clue = (name, description = null, topics = []) =>
    contentClue({ name: `any/${name}`, description, topics, language: null });

  // Made up, but for the bare names of a few well-known repos.
  it.each([
    ['PayloadsAllTheThings'],
    ['payloadsallthethings'],
    ['google-dorks'],
    ['awesome-queues'],
    ['agent-skills'],
    ['100-Days-Of-Zig'],
    ['zig-cheatsheet'],
    ['sre-interview-questions'],
    ['queues', 'A curated list of queue libraries and tools'],
    ['zig', 'Curso de Zig desde cero'],
    ['zig', 'Zig 入门教程'],
    ['zig', 'Шпаргалка по Zig'],
    ['zig', null, ['tutorial', 'exercises']],
  ])('stops %s %s', (...repo) => expect(clue(...repo)).not.toBeNull());

  it.each([
    ['scikit-learn'],
    ['Font-Awesome'],
    ['awesome'],
    ['concourse'],
    ['imbalanced-learn'],
    ['kata-containers'],
    ['awesome-zig-loader', 'Awesome Zig loader for bundlers'],
    ['cheatsheets-cli', 'A tool to view cheat sheets'],
    ['roadmap', 'Self-hosted feedback boards'],
    ['probe', 'Take a list of hosts and ping them'],
    ['quill', '一个工具，用来写教程'],
    ['queue', 'A fast queue, with tutorials'],
    ['queue', 'A queue library', ['tutorial', 'awesome']],
  ])('passes %s %s', (...repo) => expect(clue(...repo)).toBeNull());
});

describe("the LLM's answers", () => {
  it('cannot name a repo to search for, or make a niche tag of a category', () => {
    const nicheTags = ['CAN Diagnostics', 'can_diagnostics', 'integration_platform', '!'].map((slug) => ({
      slug,
      description: 'x',
    }));
    expect(
      planFrom({
        product: 'x',
        searchTerms: ['repo:a/b', 'can bus org:x', 'can bus'],
        owners: ['Acme', 'a b'],
        nicheTags,
      }),
    ).toMatchObject({
      searchTerms: ['can bus'],
      owners: ['acme'],
      nicheTags: [{ slug: 'can-diagnostics' }],
    });
  });

  it('keep invented tags apart, and lose a foreign link, an unknown rollup and a false claim to be first-party', () => {
    const request = { brief: { ownOwners: ['acme'], rollups: ['devtools'] }, plan: PLAN };
    const read = (said) => rankingFrom({ repos: [{ repo: 'A/b', ...RANKING, ...said }] }, candidate({}), request, 'm');
    expect(
      read({
        nicheTags: ['made-up', 'support-teams'],
        rollup: 'other',
        category: 'first_party',
        evidenceUrl: 'https://github.com/a/bc',
      }),
    ).toMatchObject({
      nicheTags: ['support-teams'],
      unknownSlugs: ['made-up'],
      rollup: null,
      category: 'adjacent',
      evidenceUrl: null,
    });
    const sound = { rollup: 'devtools', evidenceUrl: 'https://github.com/A/b#readme' };
    expect(read(sound)).toMatchObject(sound);
  });
});

describe('a row of candidates', () => {
  it.each([21_265, '21,265', '21.265', '21 265', '21265.0', '2.1265E+04', '21,265.00'])(
    'has 21265 stars for %s',
    (stars) => {
      expect(readCandidate({ repo: 'a/b', stars })?.stars).toBe(21_265);
    },
  );

  it("takes GitHub's own spellings", () => {
    expect(readCandidate({ full_name: 'https://github.com/A/B.git', stargazers_count: '21.3k' })).toMatchObject({
      repo: 'a/b',
      name: 'A/B',
      stars: 21_300,
    });
  });

  it.each(['-3', '1.5', 'many'])('is refused for %s stars', (stars) => {
    expect(() => readCandidate({ repo: 'a/b', stars })).toThrow('not a whole number');
  });

  it('is no repo if it is empty, a total or a placeholder', () => {
    expect([{ repo: '' }, { repo: 'Total', stars: '9' }, { description: 'Grand total:' }].map(readCandidate)).toEqual([
      null,
      null,
      null,
    ]);
    expect(() => readCandidate({ repo: 'N/A' })).toThrow('repo is missing');
  });
});
