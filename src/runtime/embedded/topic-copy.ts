import { UsageError } from '../errors.js';
import type { Log, NewRecord } from '../log.js';
import { FOREVER_MS } from '../time.js';
import { BATCH_BYTES, roomFor } from './batch.js';
import type { LogFiles } from './log-files.js';

type Dated = NewRecord & { timestampMs: number };

/** Stands where retention or compaction has left no record, so that the next record keeps its offset. */
const FILLER: Dated = { key: '!gap', value: null, timestampMs: 0 };
/** Little enough that Kafka takes it as one batch, which needs no transaction and so leaves no marker. */
const APPEND_BYTES = BATCH_BYTES / 2;

export interface MovedTopic {
  name: string;
  isCompacted: boolean;
  /** A stage reads it. */
  isInput: boolean;
  /** Gives a value as the target should hold it. */
  convert(value: Buffer): Buffer;
}

/** One topic of a sealed log on its way to another log, which may already hold the start of it. */
export class TopicCopy {
  private readonly sequence: Generator<Dated, undefined>;
  private next: Dated | undefined;

  constructor(
    private readonly source: LogFiles,
    private readonly target: Log,
    readonly topic: MovedTopic,
    private copied: number,
    private readonly onCopied: (bytes: number) => void,
  ) {
    this.sequence = sequenceOf(source, topic);
    for (let skipped = 0; skipped < copied; skipped++) if (this.sequence.next().done) throw this.intrusion();
    this.next = this.sequence.next().value;
  }

  /** When the first record that is left was written. */
  get nextMs(): number {
    return this.next?.timestampMs ?? Infinity;
  }

  async copyUpTo(lastMs: number): Promise<void> {
    while (this.nextMs <= lastMs) {
      const records: NewRecord[] = [];
      let bytes = 0;
      for (; this.next && this.nextMs <= lastMs; this.next = this.sequence.next().value) {
        if (records.length > 0 && bytes + roomFor(this.next) > APPEND_BYTES) break;
        bytes += roomFor(this.next);
        records.push(this.next);
      }
      const [end] = await this.target.append([{ topic: this.topic.name, partition: 0, records }]);
      this.copied += records.length;
      if (end !== this.copied) throw this.intrusion();
      this.onCopied(bytes);
    }
  }

  /** Copies what is left, and deletes the fillers that stand for deleted history. */
  async finish(): Promise<void> {
    const { name, isCompacted } = this.topic;
    await this.copyUpTo(FOREVER_MS);
    const from = isCompacted ? 0 : (this.source.read(name, 0).records[0]?.offset ?? this.copied);
    if (from > 0) await this.target.trim([{ topic: name, partition: 0, from }], FOREVER_MS);
  }

  private intrusion(): UsageError {
    const { name } = this.topic;
    return new UsageError(`something else has written to ${name} during the move: run it again with a new --prefix`);
  }
}

/** What the target's topic will hold. Only local state names the offsets of a compacted topic that no stage reads. */
function* sequenceOf(
  source: LogFiles,
  { name, isCompacted, isInput, convert }: MovedTopic,
): Generator<Dated, undefined> {
  const keepsOffsets = isInput || !isCompacted;
  const end = source.end(name);
  let count = 0;
  for (let from = 0; from < end; ) {
    const page = source.read(name, from);
    for (const { offset, key, value, timestampMs } of page.records) {
      for (; keepsOffsets && count < offset; count++) yield FILLER;
      yield { key, value: value && convert(value), timestampMs };
      count++;
    }
    from = page.next;
  }
  for (; keepsOffsets && count < end; count++) yield FILLER;
}
