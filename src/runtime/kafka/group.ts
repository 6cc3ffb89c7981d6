import type { Offsets } from '../log.js';
import type { Cluster, Coordinated } from './cluster.js';
import type { GroupOffsets } from './producer.js';
import type { Apis } from './protocol.js';
import type { Layout } from './topics.js';

/** A stage's consumer group, as seen from outside. */
export class Group {
  readonly id: string;
  readonly coordinator: Coordinated;

  constructor(
    readonly cluster: Cluster,
    readonly layout: Layout,
    stage: string,
  ) {
    this.id = cluster.options.prefix + stage;
    this.coordinator = ['group', this.id];
  }

  ask<Api extends keyof Apis>(api: Api, fields: Apis[Api][0], stop?: AbortSignal, holdMs?: number) {
    return this.cluster.persist(
      () => this.cluster.askCoordinator(this.coordinator, api, fields, { stop, holdMs }),
      stop,
    );
  }

  async clientIds(stop?: AbortSignal): Promise<string[]> {
    const { groups } = await this.ask('DescribeGroups', { groupIds: [this.id] }, stop);
    return groups.flatMap((group) => group.members.map((member) => member.clientId));
  }

  /**
   * A group has one offset for each partition, but all tasks read a broadcast topic. The first task's position stands
   * for it in lag tools; each task's own rides in the metadata of its other offsets.
   */
  offsetsOf(partition: number, settled: Offsets): GroupOffsets {
    const isOwn = ([topic]: [string, number]) => partition < (this.layout.partitionCounts.get(topic) ?? 0);
    const entries = Object.entries(settled);
    const others = entries.filter((entry) => !isOwn(entry));
    const metadata = others.length > 0 ? JSON.stringify(Object.fromEntries(others)) : '';
    const topics = entries.filter(isOwn).map(([topic, offset]) => ({
      topic: this.cluster.options.prefix + topic,
      partitions: [{ partition, offset, metadata }],
    }));
    return { groupId: this.id, topics };
  }

  async settled(): Promise<Offsets[]> {
    const { responses } = await this.ask('OffsetFetch', { groupId: this.id, topics: [] });
    const tasks = Array.from({ length: this.layout.partitions }, (): Offsets => ({}));
    for (const { topic, partitions } of responses) {
      for (const { partition, offset, metadata } of partitions) {
        const task = tasks[partition];
        if (!task || Number(offset) < 0) continue;
        if (metadata) Object.assign(task, JSON.parse(metadata));
        task[topic.slice(this.cluster.options.prefix.length)] = Number(offset);
      }
    }
    return tasks;
  }
}
