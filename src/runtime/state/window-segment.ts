import type { Segment } from './stores.js';

export interface Pass {
  key: string;
  at: number;
  partition: number;
  offset: number;
  tag: string;
}

// An entry, in memory and in a pack alike; little-endian. The tag is there only in a tagged window.
const KEY_HEAD = 0;
const KEY_MIDDLE = 4;
const KEY_TAIL = 8;
const PARTITION = 10;
const AT = 12;
const OFFSET = 20;
const TAG = 28;
const TAG_BYTES = 8;

const ENTRIES_PER_PACK = 16_384;
const FIRST_CAPACITY = 64;
/** Below this a segment grows fourfold, as indexing it anew costs more than the room does. */
const QUICK_GROWTH_ENTRIES = 4096;

/** Passes laid end to end, behind an open-addressed index. It makes no object for an entry until one matches. */
export class WindowSegment implements Segment<Pass> {
  private readonly entryBytes: number;
  private entries: Buffer;
  private view: DataView;
  /** Entries' numbers. At most half of the slots are taken. */
  private slots = new Int32Array(FIRST_CAPACITY * 2);
  /** A byte of each slot's key, or 0 if it is free. It rules out most slots with no look at their entries. */
  private marks = new Uint8Array(FIRST_CAPACITY * 2);
  private size = 0;
  private packed = 0;

  constructor(private readonly isTagged: boolean) {
    this.entryBytes = isTagged ? TAG + TAG_BYTES : TAG;
    this.entries = Buffer.allocUnsafeSlow(FIRST_CAPACITY * this.entryBytes);
    this.view = new DataView(this.entries.buffer);
  }

  get bytes(): number {
    return this.entries.length + this.slots.byteLength;
  }

  nearest(key: string, at: number, withinMs: number): Pass | null {
    const { slots, marks, view } = this;
    const head = wordAt(key, KEY_HEAD);
    const mark = markOf(head);
    const mask = slots.length - 1;
    let best = -1;
    let bestMs = withinMs;
    for (let slot = head & mask; marks[slot] !== 0; slot = (slot + 1) & mask) {
      if (marks[slot] !== mark) continue;
      const start = (slots[slot] as number) * this.entryBytes;
      if (view.getInt32(start + KEY_HEAD, true) !== head) continue;
      if (view.getInt32(start + KEY_MIDDLE, true) !== wordAt(key, KEY_MIDDLE)) continue;
      if (view.getUint16(start + KEY_TAIL, true) !== (wordAt(key, KEY_TAIL) & 0xffff)) continue;
      // Equal keys are probed in the order that they were added, so a tie goes to the first.
      const distanceMs = Math.abs(view.getFloat64(start + AT, true) - at);
      if (distanceMs < bestMs) [best, bestMs] = [start, distanceMs];
    }
    if (best < 0) return null;
    return {
      key,
      at: view.getFloat64(best + AT, true),
      partition: view.getUint16(best + PARTITION, true),
      offset: view.getFloat64(best + OFFSET, true),
      tag: this.isTagged ? this.entries.toString('hex', best + TAG, best + TAG + TAG_BYTES) : '',
    };
  }

  add({ key, at, partition, offset, tag }: Pass): void {
    this.reserve(1);
    const { view } = this;
    const start = this.size * this.entryBytes;
    view.setInt32(start + KEY_HEAD, wordAt(key, KEY_HEAD), true);
    view.setInt32(start + KEY_MIDDLE, wordAt(key, KEY_MIDDLE), true);
    view.setUint16(start + KEY_TAIL, wordAt(key, KEY_TAIL), true);
    view.setUint16(start + PARTITION, partition, true);
    view.setFloat64(start + AT, at, true);
    view.setFloat64(start + OFFSET, offset, true);
    if (this.isTagged) this.entries.write(tag, start + TAG, TAG_BYTES, 'hex');
    this.index(this.size++);
  }

  takePacks(): Buffer[] {
    const packs: Buffer[] = [];
    while (this.packed < this.size) {
      const end = Math.min(this.size, this.packed + ENTRIES_PER_PACK);
      packs.push(this.entries.subarray(this.packed * this.entryBytes, end * this.entryBytes));
      this.packed = end;
    }
    return packs;
  }

  load(pack: Buffer): void {
    const count = pack.length / this.entryBytes;
    this.reserve(count);
    pack.copy(this.entries, this.size * this.entryBytes);
    for (let left = count; left > 0; left--) this.index(this.size++);
    this.packed = this.size;
  }

  private reserve(count: number): void {
    let capacity = this.slots.length / 2;
    if (this.size + count <= capacity) return;
    while (capacity < this.size + count) capacity *= capacity < QUICK_GROWTH_ENTRIES ? 4 : 2;
    const entries = Buffer.allocUnsafeSlow(capacity * this.entryBytes);
    this.entries.copy(entries);
    this.entries = entries;
    this.view = new DataView(entries.buffer);
    this.slots = new Int32Array(capacity * 2);
    this.marks = new Uint8Array(capacity * 2);
    for (let entry = 0; entry < this.size; entry++) this.index(entry);
  }

  private index(entry: number): void {
    const mask = this.slots.length - 1;
    const head = this.view.getInt32(entry * this.entryBytes + KEY_HEAD, true);
    let slot = head & mask;
    while (this.marks[slot] !== 0) slot = (slot + 1) & mask;
    this.marks[slot] = markOf(head);
    this.slots[slot] = entry;
  }
}

function markOf(head: number): number {
  return (head >>> 24) | 1;
}

function wordAt(key: string, at: number): number {
  return (
    key.charCodeAt(at) | (key.charCodeAt(at + 1) << 8) | (key.charCodeAt(at + 2) << 16) | (key.charCodeAt(at + 3) << 24)
  );
}
