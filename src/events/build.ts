import * as z from 'zod';
import { record, time } from '../runtime/schema/fields.js';
import { PROBE_KINDS, RepoFacts } from './candidate.js';

export const BUILD_STEPS = ['plan', 'retrieve', 'prefilter', 'probe', 'rank', 'gate'] as const;
export type BuildStep = (typeof BUILD_STEPS)[number];

const Models = record('StepModels', 'The model for one step.', { model: z.string(), fallback: z.string().nullable() });
export type Models = z.output<typeof Models>;

const NicheTag = record('NicheTag', "One of the customer's own audiences.", {
  slug: z.string(),
  description: z.string(),
});

export const Plan = record('Plan', 'What to search for, and the tags to give.', {
  product: z.string().describe('What the product is, in a few sentences.'),
  searchTerms: z.array(z.string()),
  owners: z.array(z.string()),
  nicheTags: z.array(NicheTag),
});
export type Plan = z.output<typeof Plan>;

export const Brief = record('Brief', 'What a build was asked to do.', {
  product: z.string().nullable(),
  site: z.string().nullable(),
  icp: z.string().nullable(),
  ownOwners: z.array(z.string()),
  exclusions: z.array(z.string()),
  queries: z.array(z.string()),
  owners: z.array(z.string()),
  resultsPerQuery: z.int(),
  probe: z.enum(PROBE_KINDS),
  archive: z.string().nullable().describe('A folder of GH Archive files.'),
  hasToken: z.boolean().describe('GitHub may be asked about single repos.'),
  planModels: Models.nullable(),
  rankModels: Models.nullable(),
  guidance: z.string().nullable().describe("Added to both steps' prompts."),
  rollups: z.array(z.string()),
  basedOn: z.string().nullable().describe('The build whose plan, candidates and figures it takes over.'),
  isTrial: z.boolean().describe('It changes no source.'),
});
export type Brief = z.output<typeof Brief>;

const OwnHits = record('OwnHits', "What the org's own signals show of a repo.", { repo: z.string(), hits: z.int() });

export const BuildRequest = record('BuildRequest', 'A page of given candidates. The last page holds the brief.', {
  org: z.string(),
  build: z.string(),
  at: time,
  given: z.array(RepoFacts),
  ownHits: z.array(OwnHits),
  brief: Brief.nullable(),
  plan: Plan.nullable(),
});
export type BuildRequest = z.output<typeof BuildRequest>;

const score = z.number().nullable();
export const Scores = record('Scores', 'How good a set of sources is. Shares run from 0 to 1.', {
  sources: z.int(),
  median_source_yield: score,
  pct_zero_yield_sources: score,
  median_contributor_ratio: score,
  pct_content_repos: score,
  anti_pattern_exclusion: score,
  taxonomy_discrimination: score,
  evidence_distinctness: score,
  icp_dimension_independence: score,
  evidence_url_share: score,
  expected_people: z.int(),
});
export type Scores = z.output<typeof Scores>;

const BuildCost = record('BuildCost', 'What a build has spent.', {
  llmCalls: z.int(),
  llmTokens: z.number(),
  llmUsd: z.number().describe('For the models that have a price.'),
  bigQueryBytes: z.number(),
});

export const Build = record('Build', 'A build, each time that it moves on.', {
  org: z.string(),
  id: z.string(),
  status: z.enum(['running', 'done', 'failed', 'cancelled', 'skipped']),
  step: z.enum(BUILD_STEPS),
  isHandedOn: z.boolean().describe("It waits for the step's stage, which is owed `total` candidates."),
  done: z.int(),
  total: z.int(),
  reason: z.string().nullable().describe('Why it ended early.'),
  notes: z.array(z.string()),
  requestedAt: time,
  updatedAt: time,
  brief: Brief,
  plan: Plan.nullable(),
  cost: BuildCost,
  scores: Scores.nullable(),
  adds: z.array(z.string()).describe('Sources that were not on the map before.'),
  removes: z.array(z.string()).describe('Sources on the map that it would not keep. They leave when it is applied.'),
});
export type Build = z.output<typeof Build>;
