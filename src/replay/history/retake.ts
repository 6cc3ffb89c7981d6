import type { LogRecord } from '../../runtime/log.js';
import { Lane, writerOf } from '../../runtime/merge/lane.js';
import type { InputRange } from '../../runtime/system-topics.js';
import type { Tape } from './recording.js';

/** Takes one input's events again, as a task's receipts name them. */
export class Retake<Item> {
  /** How many have been read. */
  records = 0;
  /** Of a merged input: the packs that have been read and not wholly named. */
  private readonly lanes = new Map<number, Lane<Item>>();

  constructor(
    private readonly tape: Tape<unknown>,
    private readonly unpack: (record: LogRecord) => Item[],
  ) {}

  async *itemsIn({ from, to, through }: InputRange): AsyncGenerator<Item[]> {
    for await (const records of this.tape.recordsUpTo(to)) {
      this.records += records.length;
      if (through === null) yield records.flatMap((record) => this.unpack(record));
      else for (const pack of records) this.laneOf(pack).packs.push(pack);
    }
    if (through !== null) yield this.take(from, through);
  }

  /** What no receipt has named, up to the end. */
  async *rest(end: number): AsyncGenerator<Item[]> {
    for (const lane of this.lanes.values()) while (lane.packs.length > 0) yield lane.take(Number.POSITIVE_INFINITY);
    for await (const records of this.tape.recordsUpTo(end)) yield records.flatMap((record) => this.unpack(record));
  }

  /** What its writer wrote before comes too, since retention may have deleted the receipts that named it. */
  private take(offset: number, through: number): Item[] {
    const lanes = [...this.lanes.values()];
    const lane = lanes.find(({ packs }) => packs.find((pack) => pack.offset >= offset)?.offset === offset);
    const items: Item[] = [];
    while (lane && lane.packs[0]?.offset !== offset) lane.take(Number.POSITIVE_INFINITY, items);
    return lane?.take(through, items) ?? [];
  }

  private laneOf(pack: LogRecord): Lane<Item> {
    const lane = this.lanes.get(writerOf(pack)) ?? new Lane(this.unpack);
    this.lanes.set(writerOf(pack), lane);
    return lane;
  }
}
