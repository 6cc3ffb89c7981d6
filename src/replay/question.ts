import type { Policy } from '../../topology/policies.js';
import type { Span } from './comparison/figures.js';
import type { Candidate } from './report.js';

/** A policy to try. Null tries the policies that history applied, each in its time. */
export interface Entrant extends Pick<Candidate, 'name' | 'changes'> {
  policy: Policy | null;
}

export interface Question {
  org: string;
  span: Span;
  entrants: Entrant[];
  /** The setting that the entrants vary, if they are a sweep. */
  sweptKey: string | null;
  /** Hears how many signals have been played, of those that the baseline has. */
  onProgress?(done: number, total: number): void;
}
