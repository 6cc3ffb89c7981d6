import type { TopicSpec } from '../src/runtime/log.js';
import type { Stage } from '../src/runtime/stage.js';
import { systemTopics } from '../src/runtime/system-topics.js';
import type { Topic } from '../src/runtime/topic.js';
import { ingest } from '../src/signals/ingest.js';
import { triage } from '../src/signals/triage.js';
import { scan } from '../src/sources/scan.js';
import { sourceGates } from '../src/sources/stage.js';

/** In the order that events flow. Each is a consumer group, and can be a process of its own. */
export const STAGES: Stage[] = [sourceGates, scan, ingest, triage];

/** Every topic that holds events. */
export const TOPICS: Topic[] = [
  ...new Set([
    ...STAGES.flatMap(({ inputs, outputs }) => [...inputs.map(({ topic }) => topic), ...outputs]),
    ...systemTopics,
  ]),
];

/** What a log must hold: those topics, and each stage's changelog. */
export const TOPIC_SPECS: TopicSpec[] = [...TOPICS, ...STAGES.map(({ changelog }) => changelog)];
