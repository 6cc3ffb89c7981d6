/** The largest record, key and value together, that every log must accept. */
export const MAX_RECORD_BYTES = 4 * 1024 * 1024;

/** What a log must know to hold a topic. Names never carry a deployment's prefix. */
export interface TopicSpec {
  name: string;
  /** One partition, which every task reads. All other topics have `Log.partitions`. */
  isBroadcast: boolean;
  /** Only the latest record of each key needs to survive. All other topics keep everything. */
  isCompacted: boolean;
}

export interface Shard {
  topic: string;
  partition: number;
}

export interface LogRecord {
  offset: number;
  /** When the log took the record. Event time is in the payload. */
  timestampMs: number;
  key: Buffer | null;
  value: Buffer | null;
}

export interface NewRecord {
  key: Buffer | string | null;
  /** Null is a tombstone. */
  value: Buffer | null;
}

/** Any number of records: the log splits them as it must, and keeps their order. */
export interface Write extends Shard {
  records: NewRecord[];
}

export interface Cursor extends Shard {
  from: number;
}

export interface Page {
  /** Committed records at or after the cursor, in order. Offsets may have gaps. */
  records: LogRecord[];
  /** Where to read next. It may advance with no records, past markers, aborted records and compacted gaps. */
  next: number;
  /** The high watermark: everything that was acknowledged before this read began lies below it. */
  end: number;
}

/** The next offset to read, by topic, for one task. */
export type Offsets = Record<string, number>;

/** Reads with no consumer group. One read at a time. */
export interface Reader {
  /**
   * Gives one page of a few megabytes at most for each cursor, in the same order. If no cursor can advance, waits up
   * to `waitMs` for one that can. An outage stalls the read; `stop` ends it by rejecting.
   */
  read(cursors: Cursor[], waitMs: number, stop: AbortSignal): Promise<Page[]>;
  close(): Promise<void>;
}

/** The sole right to run one partition of a stage. Whoever held it before is already fenced. */
export interface Lease {
  readonly partition: number;
  /** Aborted when the task should finish its commit and release the lease. */
  readonly revoked: AbortSignal;
  /**
   * Commits the writes and the settled offsets together or not at all, and gives the offset just past each write.
   * The log keeps no hold on the writes' bytes. One commit at a time. After any error the outcome is unknown and the lease must be released.
   */
  commit(writes: Write[], settled: Offsets): Promise<number[]>;
  /** If the partition is still this process's, the claim then yields a new lease for it. */
  release(): Promise<void>;
}

export interface ClaimOptions {
  /** Ends the claim: its leases are revoked, and the iteration ends once they are all released. */
  stop: AbortSignal;
  /** Take partitions only while no other process runs the stage, so that a passing command disturbs no deployment. */
  isStandby: boolean;
  /** The partitions that have a store on this machine, which the log should rather assign here. */
  warmPartitions: number[];
  /** The partitioned topics that the stage reads: at least one. Kafka keeps settled offsets under their names. */
  inputs: string[];
}

export interface UpkeepOptions {
  stop?: AbortSignal;
  /** Somebody waits for a small job: tidy up after other small jobs, and leave a backfill to those who have the time. */
  isBrief?: boolean;
}

/** The only truth. Stages never see it: the task loop stands between. */
export interface Log {
  readonly partitions: number;
  /** How long a tombstone is sure to survive. A store that has been away for longer is rebuilt. */
  readonly tombstoneRetentionMs: number;
  /** The high watermark of each partition of each topic. */
  ends(topics: string[]): Promise<Record<string, number[]>>;
  reader(): Reader;
  /** Atomic and durable. Gives the offset just past each write. Calls may overlap, and keep their order. */
  append(writes: Write[]): Promise<number[]>;
  claim(stage: string, options: ClaimOptions): AsyncIterable<Lease>;
  /** What each of the stage's tasks last committed as settled, by partition; `{}` for one that never has. */
  settled(stage: string): Promise<Offsets[]>;
  /** Whether any process runs the stage now. */
  isOwned(stage: string): Promise<boolean>;
  /** Deletes each partition's oldest records: none at or after its cursor, and none taken at or after `beforeMs`. */
  trim(cursors: Cursor[], beforeMs: number): Promise<void>;
  /** Present if the log has no broker to compact its topics and tidy its files. Does whatever of that is due. */
  upkeep?(topics: TopicSpec[], options?: UpkeepOptions): Promise<void>;
  close(): Promise<void>;
}

/** Gives schemas the ids of Confluent's wire format. */
export interface SchemaRegistry {
  /** Registers the schema of a topic's values, if it is new. Given `stop`, an outage stalls; else it is an error. */
  register(topic: string, schema: object, stop?: AbortSignal): Promise<number>;
  /** Null only if the registry says that it has no such Avro schema. An outage stalls until `stop` rejects. */
  lookUp(id: number, stop: AbortSignal): Promise<object | null>;
}
