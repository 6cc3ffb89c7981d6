import type { Cursor, Log, Offsets } from './log.js';
import type { Stage } from './stage.js';
import type { Topic } from './topic.js';

export interface Lag {
  stage: Stage;
  /** Offsets that are not yet settled, by input topic. */
  byTopic: Offsets;
  total: number;
}

/**
 * How far each stage is from having nothing to do. Settled offsets are read before the ends: whatever a settled input
 * wrote is then below those ends, so if every total is 0 at once, nothing is in flight between the stages either.
 */
export async function lagOf(log: Log, stages: Stage[]): Promise<Lag[]> {
  const settled = await Promise.all(stages.map((stage) => log.settled(stage.name)));
  const ends = await log.ends([...new Set(stages.flatMap(({ inputs }) => inputs.map(({ topic }) => topic.name)))]);
  return stages.map((stage, index) => {
    const byTopic: Offsets = {};
    let total = 0;
    for (const { topic } of stage.inputs) {
      let lag = 0;
      for (let partition = 0; partition < log.partitions; partition++) {
        const end = ends[topic.name]?.[topic.isBroadcast ? 0 : partition] ?? 0;
        lag += Math.max(0, end - (settled[index]?.[partition]?.[topic.name] ?? 0));
      }
      byTopic[topic.name] = lag;
      total += lag;
    }
    return { stage, byTopic, total };
  });
}

/** For each partition of these topics, the offset below which no task of any stage has anything left to do. */
export async function settledCursors(log: Log, stages: Stage[], topics: Topic[]): Promise<Cursor[]> {
  const settled = await Promise.all(stages.map((stage) => log.settled(stage.name)));
  const ends = await log.ends(topics.map(({ name }) => name));
  return topics.flatMap((topic) =>
    (ends[topic.name] ?? []).map((end, partition) => {
      const tasks = stages.flatMap(({ inputs }, index) =>
        inputs.some((input) => input.topic === topic)
          ? (settled[index] as Offsets[]).filter((_, task) => topic.isBroadcast || task === partition)
          : [],
      );
      return { topic: topic.name, partition, from: Math.min(end, ...tasks.map((task) => task[topic.name] ?? 0)) };
    }),
  );
}
