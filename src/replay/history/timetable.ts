import { analyzed, cycleEnds, cycleReports, fresh, kills } from '../../../topology/topics.js';
import type { CycleReport, Fresh } from '../../events/cycle.js';
import type { KillState } from '../../events/kill.js';
import type { Stored } from '../../runtime/read-topic.js';
import type { Position } from '../../runtime/schema/fields.js';
import type { Topic } from '../../runtime/topic.js';
import { ByPosition } from './by-position.js';

/** What the gated stages tell each other. A backtest makes these anew. */
export const INNER_TOPICS: Topic<{ org: string }>[] = [fresh, analyzed, kills, cycleEnds, cycleReports];

export interface Written {
  offset: number;
  timestampMs: number;
}

/**
 * Where the stages' messages to each other lay in the recorded run. A message that a backtest sends again arrives
 * exactly when it did then, so every race between tasks ends as it did, and only the policy makes a difference.
 */
export class Timetable {
  private readonly passes = new ByPosition<number>();
  private readonly others = new Map<string, number[]>();
  private readonly records = new Map<string, Written[]>();

  /** Each partition's events must come in order. Those of a merged input are given their turn as their `offset`. */
  note(topic: Topic, { event, partition, record }: Stored<unknown>, offset = record.offset): void {
    const { timestampMs } = record;
    const records = this.recordsOf(topic, partition);
    if (records.at(-1)?.offset !== offset) records.push({ offset, timestampMs });
    const passed = topic === fresh && (event as Fresh).passed;
    if (passed) this.passes.set(passed.position, offset);
    const key = keyOf(topic, event);
    if (key === null) return;
    const offsets = this.others.get(key);
    if (!offsets) this.others.set(key, [offset]);
    else if (offsets.at(-1) !== offset) offsets.push(offset);
  }

  recordsOf(topic: Topic, partition: number): Written[] {
    const key = `${topic.name} ${topic.isBroadcast ? 0 : partition}`;
    const records = this.records.get(key) ?? [];
    if (records.length === 0) this.records.set(key, records);
    return records;
  }

  /** Where a signal lay in `fresh`, if ingest passed it. */
  passOf(signal: Position): number | undefined {
    return this.passes.get(signal);
  }

  /** The offset of the same message in the record, for a task that has read up to `readTo`. */
  offsetOf(topic: Topic, event: unknown, readTo: number): number | undefined {
    const passed = topic === fresh && (event as Fresh).passed;
    if (passed) return this.passOf(passed.position);
    return this.others.get(keyOf(topic, event) ?? '')?.find((offset) => offset >= readTo);
  }
}

/** What makes two messages the same, whatever the policy. */
function keyOf(topic: Topic, event: unknown): string | null {
  if (topic === kills) return `${topic.name} ${(event as KillState).asOfOffset}`;
  if (topic !== cycleEnds && topic !== cycleReports) return null;
  const { type, at, source, cycle } = event as CycleReport;
  return `${topic.name} ${type} ${at} ${source}\n${cycle}`;
}
