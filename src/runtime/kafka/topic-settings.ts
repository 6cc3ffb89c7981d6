import { MAX_RECORD_BYTES, type TopicSpec } from '../log.js';
import { DAY_MS, HOUR_MS } from '../time.js';

/** Room for a batch's header, and for a codec that the topic imposes on bytes that do not shrink. */
const MESSAGE_BYTES = MAX_RECORD_BYTES + 64 * 1024;
export const TOMBSTONE_RETENTION = 'delete.retention.ms';

interface Rule {
  name: string;
  /** What Sluice sets when it creates the topic. */
  value: string;
  accepts(actual: string): boolean;
  /** What a wrong value would do. */
  harm: string;
}

const exactly = (name: string, value: string, harm: string): Rule => ({
  name,
  value,
  accepts: (actual) => actual === value,
  harm,
});

const atLeast = (name: string, least: number, value: number, harm: string): Rule => ({
  name,
  value: String(value),
  accepts: (actual) => Number(actual) >= least,
  harm,
});

/** The settings that correctness depends on. */
export function rulesOf({ isCompacted }: TopicSpec): Rule[] {
  const keeping = isCompacted
    ? [
        exactly('cleanup.policy', 'compact', 'state would expire'),
        atLeast(TOMBSTONE_RETENTION, HOUR_MS, 7 * DAY_MS, 'a restore could miss deletions'),
      ]
    : [
        exactly('cleanup.policy', 'delete', 'events that share a key would be lost'),
        exactly('retention.ms', '-1', 'history would expire'),
        exactly('retention.bytes', '-1', 'history would expire'),
      ];
  return [
    ...keeping,
    exactly('message.timestamp.type', 'LogAppendTime', "a producer's clock would pass for the time of publishing"),
    exactly('unclean.leader.election.enable', 'false', 'acknowledged records could be lost'),
    atLeast('max.message.bytes', MESSAGE_BYTES, MESSAGE_BYTES, 'large records would be refused'),
  ];
}

export function settingsOf(spec: TopicSpec, replication: number): { name: string; value: string }[] {
  return [
    ...rulesOf(spec).map(({ name, value }) => ({ name, value })),
    { name: 'min.insync.replicas', value: replication >= 3 ? '2' : '1' },
    // Kafka never compacts the segment that it is writing, and a restore must read all of that.
    ...(spec.isCompacted ? [{ name: 'segment.bytes', value: String(64 * 1024 * 1024) }] : []),
  ];
}
