import type { Cost } from '../analysis/llm/cost.js';
import type { Reply } from '../analysis/llm/reply.js';
import type { RepoFacts } from '../events/candidate.js';
import type { Measured } from './probe/measure.js';
import type { Found, ScanRequest, Target } from './probe/scan.js';
import type { PlanAnswer, PlanRequest, RankAnswer, RankRequest } from './questions.js';

/** What is left after a performer's own retries. The reason is fit to show and to log. */
export type Attempted<Value> = { value: Value; failure: null } | { value: null; failure: string };

export interface Asked {
  ceiling: Cost;
  attempt: number;
}

export interface Scanned {
  found: Found[];
  bytes: number;
  note: string | null;
}

/** `endsAt` picks the days: the window is the whole days before it. */
export type BigQueryScan = ScanRequest & { endsAt: number };

type EachRepo<Request, Value> = [Request & { targets: Target[] }, (Attempted<Value> & { index: number })[]];

/** A build's outside calls, by service: the request and the answer. Stages and performers are both typed by it. */
export interface Calls {
  'map-site': [{ url: string }, Attempted<string>];
  'map-plan': [PlanRequest & Asked, Reply<PlanAnswer>];
  'map-search': [{ query: string; provenance: string; limit: number }, Attempted<RepoFacts[]>];
  'map-lookup': EachRepo<object, RepoFacts>;
  'map-archive': [ScanRequest & { folder: string }, Attempted<Scanned>];
  'map-dry-run': [BigQueryScan, Attempted<number>];
  'map-bigquery': [BigQueryScan & { estimatedBytes: number; maxBytes: number; billedAt: number }, Attempted<Scanned>];
  'map-stars': EachRepo<{ from: number; to: number }, number | null>;
  'map-events': EachRepo<{ windowDays: number; bots: string[] }, Measured>;
  'map-rank': [RankRequest & Asked & { indexes: number[] }, Reply<RankAnswer>];
}

export type RequestTo<Name extends keyof Calls> = Calls[Name][0] & { org: string; build: string };
export type AnswerOf<Name extends keyof Calls> = Calls[Name][1];

/** How many repos one call asks GitHub about, and how many such calls are in flight. */
export const REPOS_A_CALL = 10;
export const GITHUB_CALLS = 6;
