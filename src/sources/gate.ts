import type { Policy } from '../../topology/policies.js';
import type { SourceHealth } from '../events/source-health.js';
import type { Match } from '../events/verdict.js';
import type { Task } from '../runtime/stage.js';
import type { Admissions } from './admissions.js';
import type { Condition } from './health.js';

/** A wish to scan a source, with all that is known of the source at its time. */
export interface Request extends Condition {
  at: number;
  health: SourceHealth;
  policy: Policy;
  admissions: Pick<Admissions, 'between'>;
}

export interface Refusal {
  reason: string;
  matched: Match | null;
  /** The next allowed time, if there is one. */
  until: number | null;
  details?: object;
}

export interface SourceGate {
  name: string;
  judge(request: Request, task: Task): Refusal | null;
}
