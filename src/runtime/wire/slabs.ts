import type { NewRecord } from '../log.js';

/** Also the size of a full pack. */
const SLAB_BYTES = 256 * 1024;
const FIRST_SLAB_BYTES = 16 * 1024;

/** The buffers that an outbox encodes into. V8 collects its whole heap after every 64 MiB of new ones, so they go round. */
export class Slabs {
  private filled: Buffer[] = [];
  private lent: Buffer[] = [];
  private spare: Buffer[] = [];

  static first(): Buffer {
    return Buffer.allocUnsafe(FIRST_SLAB_BYTES);
  }

  /** The slab to follow a full one, with room for so many bytes. */
  after(full: Buffer, bytes: number): Buffer {
    if (full.length === SLAB_BYTES) this.filled.push(full);
    const size = Math.max(bytes, Math.min(SLAB_BYTES, full.length * 4));
    return (size === SLAB_BYTES && this.spare.pop()) || Buffer.allocUnsafe(size);
  }

  /** All that is in the full slabs has been handed out. */
  lend(): void {
    this.lent = this.filled;
    this.filled = [];
  }

  /** A task that has gone quiet keeps none. */
  takeBack(): void {
    this.spare = [...this.lent, ...this.spare.slice(0, this.lent.length)];
    this.lent = [];
  }
}

/** Waits for its commit through several garbage collections, which copy it far more cheaply than they would a Buffer. */
export class SlabRecord implements NewRecord {
  constructor(
    readonly key: string | null,
    private readonly slab: Buffer,
    private readonly start: number,
    private readonly end: number,
  ) {}

  get value(): Buffer {
    return this.slab.subarray(this.start, this.end);
  }
}
