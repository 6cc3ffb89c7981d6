import type { Flow } from '../views/flow.js';

// What a backtest says. It is plain JSON, with times in ISO 8601, and depends on nothing but history and the policies.

export interface LlmUse {
  /** Signals share calls, so this is the recorded calls' share, by tokens. */
  calls: number;
  tokens: number;
  usd: number;
  /** Signals, by how their turn at the LLM ended. */
  analysed: number;
  cached: number;
  unanalysed: number;
  /** Signals that history never had analysed. Their cost is not in the figures above. */
  unknown: number;
}

/** How the mark "looks like these killed ones" fared on the cards that the board went on to decide. */
export interface Advice {
  marked: number;
  killed: number;
  approved: number;
  /** The share of the marked that were killed. */
  precision: number | null;
  /** The share of the killed that were marked. */
  recall: number | null;
  /** The share of all that were killed: the precision of marking at random. */
  killRate: number | null;
}

/** Unknown where a repo would have needed a probe or a ranking that it never had. */
export type MapDecision = 'activated' | 'review' | 'rejected' | 'unknown';
/** The candidates of all source map builds. */
export type MapFigures = Record<MapDecision, number>;

export interface MapChange {
  build: string;
  repo: string;
  from: MapDecision;
  to: MapDecision;
  reason: string;
}

/** What became of history under one policy. */
export interface Side extends Flow {
  name: string;
  llm: LlmUse;
  lookalikes: Advice;
  map: MapFigures;
  /** Cards queued, by UTC date. */
  queuedByDay: Record<string, number>;
}

export interface Example {
  at: string;
  source: string | null;
  subject: string;
  url: string | null;
  title: string | null;
  /** The gate that holds it back on the side where it has no card. */
  gate: string;
  reason: string | null;
  /** The other card that it is listed on there. */
  listedOn: { subject: string; url: string | null; title: string | null } | null;
}

/** Signals that one side queues for the board and the other does not. */
export interface Difference {
  count: number;
  byGate: Record<string, number>;
  /** The first few of each gate. */
  examples: Example[];
}

export interface DecidedExample extends Example {
  decision: string;
  /** Unknown where a scan that never ran, or a later signal, might have brought it. */
  fate: 'dropped' | 'merged' | 'unknown';
}

/** What would have become of the cards that got one kind of decision. */
export interface Fates {
  decided: number;
  /** It would have been waiting on the board all the same. */
  kept: number;
  /** It would not have been on the board at all. */
  dropped: number;
  /** It would have been only a sighting on another card. */
  merged: number;
  unknown: number;
  /** The first hundred that are not kept. */
  examples: DecidedExample[];
}

export interface Candidate extends Side {
  /** How it differs from the policy in force, or from the baseline of files. */
  changes: { setting: string; from: unknown; to: unknown }[];
  gained: Difference;
  lost: Difference;
  approved: Fates;
  killed: Fates;
  dismissed: Fates;
  mapChanges: MapChange[];
  /** Recorded scans that it would have refused, and their signals, which its funnel leaves out. */
  refused: { scans: number; signals: number };
  /** Scans that it would have admitted, and that never ran. What they would have found is in no figure. */
  unknownScans: number;
}

export interface Recommendation {
  key: string;
  /** The name of the best candidate, or null if none can be recommended. */
  best: string | null;
  reason: string;
}

export interface ReplayReport {
  org: string;
  since: string | null;
  until: string | null;
  /** Retention has deleted the start of history, so both sides are played from what is left, with no memory. */
  isTrimmed: boolean;
  baseline: Side;
  /** One, or one for each value of a sweep. */
  candidates: Candidate[];
  sweep: Recommendation | null;
}
