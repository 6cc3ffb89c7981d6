import type { MapVerdict } from '../../events/candidate.js';
import type { Scan } from '../../events/scan.js';
import type { Stage } from '../../runtime/stage.js';
import type { Item } from '../../runtime/task/processor.js';
import type { Topic } from '../../runtime/topic.js';
import { ingest } from '../../signals/ingest.js';
import { triage } from '../../signals/triage.js';
import { sourceGates } from '../../sources/stage.js';
import type { Answers } from './answers.js';
import type { Timetable } from './timetable.js';

/** The stages that a policy steers. What the others did in the world is taken from the record. */
export const GATED_STAGES = [ingest, triage, sourceGates];

export interface TaskName {
  stage: Stage;
  partition: number;
}

/** A task meets events that came from outside those stages, which are the same under any policy. */
export interface Feed extends TaskName {
  topic: Topic;
  items: Item[];
}

/** A task reads what those stages sent it, up to an offset. What that is depends on the policy. */
export interface Delivery extends TaskName {
  topic: Topic;
  to: number;
}

export type Move = Feed | Delivery;

/** One org's past, in an order that any policy can be played through. */
export interface History {
  org: string;
  partitions: number;
  tasks: TaskName[];
  timetable: Timetable;
  answers: Answers;
  mapVerdicts: MapVerdict[];
  /** The scans that were admitted, by source, in order. */
  scans: Map<string, Scan[]>;
  moves(): AsyncIterable<Move>;
}
