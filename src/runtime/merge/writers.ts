import type { Log, Shard } from '../log.js';
import type { Merging } from '../stage.js';
import { SECOND_MS } from '../time.js';

/** A writer that has input left and sends nothing for this long is down, or is busy for other tasks. */
export const PATIENCE_MS = 5 * SECOND_MS;

/** The packs below `below` need not wait for a writer, once it has done its input up to `inputEnd`. */
interface Barrier {
  below: number;
  inputEnd: number;
  /** Where the merged partition ended when the writer had got there. */
  outputEnd: number | null;
  sinceMs: number;
}

/** Finds out whether a writer that has sent nothing may still send something earlier. */
export class Writers {
  /** Whatever still has to wait was published after the packs below this. */
  overdueBelow = 0;
  /** All that was published before the packs below `below` lies below `readTo`. */
  private nextOverdue = { below: 0, readTo: 0 };
  private readonly cleared: number[];
  private readonly barriers = new Map<number, Barrier>();

  constructor(
    private readonly log: Log,
    private readonly merged: Shard,
    private readonly merging: Merging,
  ) {
    this.cleared = new Array<number>(log.partitions).fill(0);
  }

  /** The packs below this offset need not wait for the writer. */
  clearedBelow(writer: number): number {
    return this.cleared[writer] ?? 0;
  }

  heardFrom(writer: number): void {
    const barrier = this.barriers.get(writer);
    if (barrier) barrier.sinceMs = performance.now();
  }

  /**
   * A pack that has been read was made of input that is already in the log. So a writer that has done all of its own
   * input that is there now, and whose output has been read, has nothing that was published before that pack's.
   */
  async look(readTo: number): Promise<void> {
    const { stage, input } = this.merging;
    const settled = await this.log.settled(stage);
    const ends = await this.log.ends([input.name, this.merged.topic]);
    const nowMs = performance.now();
    for (const [writer, inputEnd] of (ends[input.name] ?? []).entries()) {
      const done = settled[writer]?.[input.name] ?? 0;
      const standing = this.barriers.get(writer);
      const isLevel = done >= inputEnd && (standing?.outputEnd ?? null) === null;
      const barrier = standing && !isLevel ? standing : { below: readTo, inputEnd, outputEnd: null, sinceMs: nowMs };
      if (done >= barrier.inputEnd && barrier.outputEnd === null) {
        barrier.outputEnd = ends[this.merged.topic]?.[this.merged.partition] ?? 0;
        barrier.sinceMs = nowMs;
      }
      const isSilent = nowMs - barrier.sinceMs > PATIENCE_MS;
      this.barriers.set(writer, isSilent ? { ...barrier, below: readTo, outputEnd: readTo } : barrier);
    }
    this.clear(readTo);
  }

  /** Lifts the barriers that have been passed. */
  clear(readTo: number): void {
    for (const [writer, { below, outputEnd }] of this.barriers) {
      if (outputEnd === null || readTo < outputEnd) continue;
      this.cleared[writer] = below;
      this.barriers.delete(writer);
    }
    const below = Math.min(...this.cleared);
    if (below < this.nextOverdue.readTo) return;
    this.overdueBelow = this.nextOverdue.below;
    this.nextOverdue = { below, readTo };
  }
}
