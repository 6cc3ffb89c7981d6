import type { LogRecord } from './log.js';

/**
 * A record that lies in a batch's bytes. A page of these outlives several garbage collections, so its key and value are
 * cut out only when they are asked for, and then die young. A length of -1 stands for null.
 */
export class RecordView implements LogRecord {
  constructor(
    readonly offset: number,
    private readonly batch: { bytes: ArrayBufferLike; start: number; timestampMs: number },
    private readonly keyAt: number,
    private readonly keyBytes: number,
    private readonly valueAt: number,
    private readonly valueBytes: number,
  ) {}

  get timestampMs(): number {
    return this.batch.timestampMs;
  }

  get key(): Buffer | null {
    return this.cut(this.keyAt, this.keyBytes);
  }

  get value(): Buffer | null {
    return this.cut(this.valueAt, this.valueBytes);
  }

  private cut(at: number, length: number): Buffer | null {
    return length < 0 ? null : Buffer.from(this.batch.bytes, this.batch.start + at, length);
  }
}
