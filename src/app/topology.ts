import { STAGES, TOPIC_SPECS, TOPICS } from '../../topology/stages.js';
import type { Session } from './session.js';

export interface TopicWiring {
  name: string;
  /** Meant for other programs to write or read. */
  isPublic: boolean;
  isBroadcast: boolean;
  isCompacted: boolean;
  /** Stages. */
  writers: string[];
  readers: string[];
}

export interface Topology {
  /** Of each topic that is not a broadcast, and so the most processes or threads that can share a stage. */
  partitions: number;
  stages: string[];
  topics: TopicWiring[];
}

/** Which stage reads and writes which topic. Names carry no prefix. */
export function wiring(): Omit<Topology, 'partitions'> {
  const topics = TOPIC_SPECS.map((spec) => ({
    name: spec.name,
    isPublic: TOPICS.some((topic) => topic === spec && topic.isPublic),
    isBroadcast: spec.isBroadcast,
    isCompacted: spec.isCompacted,
    writers: STAGES.filter(({ outputs, changelog, answers }) => [...outputs, changelog, answers].includes(spec)),
    readers: STAGES.filter(({ inputs }) => inputs.some(({ topic }) => topic === spec)),
  }));
  const names = (stages: { name: string }[]) => stages.map(({ name }) => name);
  return {
    stages: names(STAGES),
    topics: topics.map((topic) => ({ ...topic, writers: names(topic.writers), readers: names(topic.readers) })),
  };
}

/** Opening the log has created and checked its topics. This registers the public schemas too, given a registry. */
export async function topology({ log, wire }: Session): Promise<Topology> {
  await wire.prepareToWrite(TOPICS);
  return { partitions: log.partitions, ...wiring() };
}
