import { analyze } from '../src/analysis/analyze.js';
import { deliver } from '../src/delivery/deliver.js';
import { UsageError } from '../src/runtime/errors.js';
import type { TopicSpec } from '../src/runtime/log.js';
import type { Stage } from '../src/runtime/stage.js';
import { systemTopics } from '../src/runtime/system-topics.js';
import type { Topic } from '../src/runtime/topic.js';
import { INGEST_GATES, ingest } from '../src/signals/ingest.js';
import { TRIAGE_GATES, triage } from '../src/signals/triage.js';
import { map } from '../src/source-map/stages/map.js';
import { plan } from '../src/source-map/stages/plan.js';
import { probe } from '../src/source-map/stages/probe.js';
import { rank } from '../src/source-map/stages/rank.js';
import { SOURCE_GATES } from '../src/sources/requests.js';
import { scan } from '../src/sources/scan.js';
import { sourceGates } from '../src/sources/stage.js';
import { batches, imports } from './topics.js';

export const MAP_STAGES: Stage[] = [plan, probe, rank, map];

/** In the order that events flow. Each is a consumer group, and can be a process of its own. */
export const STAGES: Stage[] = [...MAP_STAGES, sourceGates, scan, ingest, triage, analyze, deliver];

/** Every topic that holds events. */
export const TOPICS: Topic[] = [
  ...new Set([
    ...STAGES.flatMap(({ inputs, outputs }) => [...inputs.map(({ topic }) => topic), ...outputs]),
    ...systemTopics,
    imports,
    batches,
  ]),
];

/** What a log must hold: those topics, and each stage's changelog. */
export const TOPIC_SPECS: TopicSpec[] = [...TOPICS, ...STAGES.map(({ changelog }) => changelog)];

/** The stages that every signal passes, the busiest first. They make no outside calls, and may get threads. */
export const BUSY_STAGES: Stage[] = [triage, ingest];

/** Each funnel's gates, in the order that an event meets them. */
export const GATE_ORDER = {
  sources: SOURCE_GATES.map(({ name }) => name),
  signals: [...new Set([...INGEST_GATES, ...TRIAGE_GATES].map(({ name }) => name))],
};

export function stageNamed(name: string): Stage {
  const stage = STAGES.find((each) => each.name === name);
  if (!stage)
    throw new UsageError(`there is no stage ${name}; there are: ${STAGES.map((each) => each.name).join(', ')}`);
  return stage;
}
