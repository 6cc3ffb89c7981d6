import type { AnalysisRequest } from '../../src/analysis/dispatch.js';
import { FREE } from '../../src/analysis/llm/cost.js';
import type { DeliveryAnswer, DeliveryRequest } from '../../src/delivery/jobs.js';
import { readEvent } from '../../src/events/intake/index.js';
import { DAY_MS } from '../../src/runtime/time.js';
import type { RequestTo } from '../../src/source-map/calls.js';
import { factsOf } from '../../src/source-map/facts.js';
import type { ScanAnswer, ScanCall } from '../../src/sources/scan.js';

const reply = (value: unknown) => ({ value, failure: null, model: 'fake', calls: 1, cost: FREE });

/** By service. Each answer follows from its request alone. */
export const FAKES = {
  clock: () => null,
  scan({ org, source, at, cursor }: ScanCall): ScanAnswer {
    const scans = Number(cursor ?? 0);
    const found = [scans, scans + 1].map((post) => {
      const url = `https://${source.replace('/', '.')}.example/${post}`;
      return readEvent({ source, url, title: `${source} post ${post}` }, at, org);
    });
    return { found, outcome: { cursor: scans + 1, isFailed: false, reason: null, notBefore: null } };
  },
  analysis({ signals }: AnalysisRequest) {
    const value = signals.map(({ subject }) => {
      const icpScore = (subject.length % 3) / 2;
      return { icpScore, revenuePotential: 0, action: 'WATCH', techStackTags: [], brief: `About ${subject}` };
    });
    return reply(value);
  },
  delivery({ name, job }: DeliveryRequest): DeliveryAnswer {
    return name === 'paperclip' && job.action === 'send' ? { issue: `issue-${job.items[0].id}` } : {};
  },
  'map-site': () => ({ value: 'A made-up tool for makers of tools.', failure: null }),
  'map-plan': () =>
    reply({
      product: 'A tool',
      searchTerms: ['lathe', 'drill'],
      owners: [],
      nicheTags: [{ slug: 'makers', description: '' }],
    }),
  'map-search': ({ query, provenance }: RequestTo<'map-search'>) => ({
    value: [`works/${query}`, `works/awesome-${query}`].map((repo) =>
      factsOf(repo, { provenance: [provenance], stars: 500 }),
    ),
    failure: null,
  }),
  'map-dry-run': () => ({ value: 1000, failure: null }),
  'map-bigquery'({ targets, endsAt }: RequestTo<'map-bigquery'>) {
    const coverage = {
      from: endsAt - 90 * DAY_MS,
      to: endsAt,
      timeShare: 1,
      pushShare: 0.4,
      starShare: 0.1,
      isCutOff: false,
    };
    const figures = { people: 80, contributors: 40, stargazers: 40, maintainers: 2, signals: 160 };
    const probe = {
      kind: 'bigquery',
      ...figures,
      contributorRatio: 0.5,
      signalsPerPerson: 2,
      isLowerBound: false,
      coverage,
    };
    const found = targets.map(({ index }) => ({ index, repoId: null, probe, people: [] }));
    return { value: { found, bytes: 1000, note: null }, failure: null };
  },
  'map-stars': ({ targets }: RequestTo<'map-stars'>) =>
    targets.map(({ index }) => ({ index, value: 40, failure: null })),
  'map-rank'({ repos }: RequestTo<'map-rank'>) {
    const fit = { category: 'adjacent', nicheTags: ['makers'], rollup: null, categoryFit: 0.9, audienceFit: 0.9 };
    const judged = {
      ...fit,
      isAntiPattern: false,
      isContent: false,
      evidenceText: 'Makers use it.',
      evidenceUrl: null,
    };
    return reply({ repos: repos.map(({ repo }) => ({ repo, ...judged })) });
  },
};
