import type { LogRecord } from '../log.js';

/** The task that wrote a pack is its key. */
export function writerOf({ key }: LogRecord): number {
  return Number(key?.toString() ?? 0);
}

/** One writer's packs that are not yet wholly processed, in order. Only the first is unpacked. */
export class Lane<Item> {
  readonly packs: LogRecord[] = [];
  /** How many of the first pack's events have been taken. */
  taken = 0;
  private unpacked: Item[] | null = null;

  constructor(private readonly unpack: (pack: LogRecord) => Item[]) {}

  /** The events of the first pack, which must exist. */
  get items(): Item[] {
    this.unpacked ??= this.unpack(this.packs[0] as LogRecord);
    return this.unpacked;
  }

  /** Takes the first pack's events up to that count, and lets go of the pack if that is all of them. */
  take(through: number, into: Item[] = []): Item[] {
    const { items } = this;
    while (this.taken < Math.min(through, items.length)) into.push(items[this.taken++] as Item);
    if (this.taken < items.length) return into;
    this.packs.shift();
    this.unpacked = null;
    this.taken = 0;
    return into;
  }
}
