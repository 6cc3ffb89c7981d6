import * as z from 'zod';
import { record, time } from '../runtime/schema/fields.js';
import { CATEGORIES } from './mapped-source.js';

export const PROBE_KINDS = ['bigquery', 'archive', 'rest'] as const;
export type ProbeKind = (typeof PROBE_KINDS)[number];

export const Coverage = record('Coverage', 'What a probe could see.', {
  from: time,
  to: time,
  timeShare: z.number().describe('The share of the hours in the wanted window that it has events for.'),
  pushShare: z.number().nullable().describe("Of all the archive's events in the window. Null for REST."),
  starShare: z.number().nullable(),
  isCutOff: z.boolean().describe("REST reached its limit of events, so it saw only the repo's latest."),
});
export type Coverage = z.output<typeof Coverage>;

export const Probe = record('Probe', 'Who was active on a repo. Bots count nowhere.', {
  kind: z.enum(PROBE_KINDS),
  people: z.int(),
  contributors: z.int().describe('People with an event other than a star or a fork.'),
  stargazers: z.int(),
  maintainers: z.int().describe('People with an event that takes write access.'),
  signals: z.int(),
  contributorRatio: z.number(),
  signalsPerPerson: z.number(),
  isLowerBound: z.boolean(),
  coverage: Coverage,
});
export type Probe = z.output<typeof Probe>;

export const Ranking = record('Ranking', "The LLM's judgement of a repo, once validated.", {
  category: z.enum(CATEGORIES),
  nicheTags: z.array(z.string()),
  unknownSlugs: z.array(z.string()).describe('Tags that the model invented.'),
  rollup: z.string().nullable(),
  isAntiPattern: z.boolean(),
  isContent: z.boolean(),
  categoryFit: z.number(),
  audienceFit: z.number(),
  evidenceText: z.string().nullable(),
  evidenceUrl: z.string().nullable(),
  model: z.string(),
});
export type Ranking = z.output<typeof Ranking>;

export const RepoFacts = record('RepoFacts', 'What is known of a repo.', {
  repo: z.string().describe('As owner/repo, case-folded.'),
  name: z.string().describe('As it was spelled.'),
  repoId: z.int().nullable().describe("GitHub's number for it, which outlasts a rename."),
  description: z.string().nullable(),
  topics: z.array(z.string()),
  language: z.string().nullable(),
  stars: z.int().nullable(),
  forks: z.int().nullable(),
  starsGained: z.int().nullable().describe("In the probe's window, by a source other than the probe."),
  isArchived: z.boolean(),
  createdAt: time.nullable(),
  pushedAt: time.nullable(),
  provenance: z.array(z.string()).describe('How it was found: search:TERM, owner:NAME or given.'),
  probe: Probe.nullable(),
});
export type RepoFacts = z.output<typeof RepoFacts>;

export const Candidate = record('Candidate', 'A repo in one build. Each step fills in more of it.', {
  org: z.string(),
  build: z.string(),
  at: time.describe('When the build was asked for.'),
  ...RepoFacts.shape,
  isOwn: z.boolean().describe("One of the customer's own owners holds it."),
  isExcluded: z.boolean().describe('The exclusion list names it or its owner.'),
  ownHits: z.int().describe("The org's relevant or approved cards that belong to it."),
  ranking: Ranking.nullable(),
});
export type Candidate = z.output<typeof Candidate>;

export const MAP_DECISIONS = ['activated', 'review', 'rejected'] as const;

export const MapVerdict = record('MapVerdict', 'How a candidate ended, with the facts that decided it.', {
  ...Candidate.shape,
  decision: z.enum(MAP_DECISIONS),
  step: z.enum(['prefilter', 'gate', 'review']).describe('Where it was decided; review is a user.'),
  rules: z.array(z.string()).describe('The names of the rules that held it back, the deciding one first.'),
  reason: z.string(),
  place: z.int().nullable().describe('From 1, among the candidates that reached the gate.'),
});
export type MapVerdict = z.output<typeof MapVerdict>;

const Person = record('MapPerson', 'One person on one repo.', {
  login: z.string(),
  signals: z.int(),
  isContributor: z.boolean(),
  lastAt: time,
});
export type Person = z.output<typeof Person>;

export const RepoPeople = record('RepoPeople', 'The people whom one probe saw on a repo.', {
  org: z.string(),
  build: z.string(),
  repo: z.string(),
  kind: z.enum(PROBE_KINDS),
  people: z.array(Person),
});
export type RepoPeople = z.output<typeof RepoPeople>;
