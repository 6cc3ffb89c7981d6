import type { Position } from '../runtime/schema/fields.js';
import type { Stage } from '../runtime/stage.js';
import { SECOND_MS } from '../runtime/time.js';
import { MAX_EVENT_BYTES, type Topic } from '../runtime/topic.js';
import { Outbox } from '../runtime/wire/outbox.js';
import { asUsage, type Session } from './session.js';

const DEFAULT_WAIT_MS = 30 * SECOND_MS;

/** Appends events together, durably. Gives the position of the last one in each partition that they went to. */
export async function append<Event>(session: Session, topic: Topic<Event>, events: Event[]): Promise<Position[]> {
  const { wire, log, partitioner } = session;
  await wire.prepareToWrite([topic]);
  const outbox = new Outbox(wire, partitioner);
  for (const event of events) asUsage(() => outbox.add(topic, event, topic.intake ? MAX_EVENT_BYTES : undefined));
  const writes = outbox.take();
  const ends = writes.length > 0 ? await log.append(writes) : [];
  return writes.map(({ partition }, index) => ({ topic: topic.name, partition, offset: (ends[index] as number) - 1 }));
}

/**
 * Waits until a stage has committed the event at that position, and runs the stage here if nobody else does. For a
 * broadcast, `route` picks the task that matters. Gives false if the time ran out first.
 */
export async function untilApplied(
  { log, supervisor, partitioner }: Session,
  stage: Stage,
  { topic, offset }: Position,
  route: string,
  timeoutMs = DEFAULT_WAIT_MS,
): Promise<boolean> {
  const isApplied = async () => ((await log.settled(stage.name))[partitioner.of(route)]?.[topic] ?? 0) > offset;
  await supervisor.drain([stage], { until: isApplied, timeoutMs });
  return isApplied();
}
