import {
  type Change,
  fromJson,
  type KeyValues,
  NOT_LOADED,
  SEGMENT_MS,
  type Segment,
  StoreFailed,
  type Timeline,
  toJson,
} from './stores.js';

/** Segments that are not in use are kept in memory up to this size. */
const IDLE_BYTES = 8 * 1024 * 1024;
const RECENT_SLOTS = 8;

/** What is stored about a segment, beside its packs. */
interface Manifest {
  scope: string;
  number: number;
  packs: number;
  /** The first tick after its last entry was added, if there has been one. */
  quietSinceMs: number | null;
}

interface Slot<Index> {
  manifest: Manifest;
  index: Index | null;
  usedInBatch: number;
}

export interface Expiry {
  nowMs: number;
  /** How far from an entry's own time it can still match. */
  windowMs: number;
  /** How long it is kept after it was written, however old its own time: a backfill needs its memory too. */
  horizonMs: number;
}

/** Knows every segment of a timeline, and holds those in use. */
export class TimelineCache<Entry = unknown, Index extends Segment<Entry> = Segment<Entry>> {
  private readonly scopes = new Map<string, Map<number, Slot<Index>>>();
  private readonly loaded = new Set<Slot<Index>>();
  private readonly wanted = new Set<Slot<Index>>();
  private readonly dirty = new Set<Slot<Index>>();
  private forgotten: Manifest[] = [];
  private batch = 0;
  /** The slots that were last asked for, by the low bits of their numbers. Steps ask for the same few again and again. */
  private readonly recent = new Array<{ scope: string; number: number; slot: Slot<Index> | undefined } | null>(
    RECENT_SLOTS,
  ).fill(null);
  private lastDirty: Slot<Index> | null = null;

  constructor(
    private readonly timeline: Timeline<Entry, Index>,
    private readonly store: KeyValues,
  ) {}

  async open(): Promise<void> {
    for (const [, value] of await this.store.scan(`${this.timeline.name}#`)) this.place(fromJson(value));
  }

  get(scope: string, number: number): Index | undefined {
    const slot = this.slotOf(scope, number);
    if (!slot) return undefined;
    slot.usedInBatch = this.batch;
    if (slot.index) return slot.index;
    this.wanted.add(slot);
    throw NOT_LOADED;
  }

  /** The segment must be loaded, or not exist. */
  add(scope: string, number: number, entry: Entry): void {
    const slot =
      this.slotOf(scope, number) ??
      this.hold(this.place({ scope, number, packs: 0, quietSinceMs: null }), this.timeline.create());
    (slot.index as Index).add(entry);
    slot.manifest.quietSinceMs = null;
    if (slot !== this.lastDirty) this.dirty.add(slot);
    this.lastDirty = slot;
  }

  expire({ nowMs, windowMs, horizonMs }: Expiry): void {
    this.recent.fill(null);
    for (const [scope, slots] of this.scopes) {
      for (const [number, slot] of slots) {
        const { quietSinceMs } = slot.manifest;
        if (quietSinceMs === null) {
          slot.manifest.quietSinceMs = nowMs;
          this.dirty.add(slot);
        } else if (nowMs > quietSinceMs + horizonMs && nowMs > (number + 1) * SEGMENT_MS + windowMs) {
          slots.delete(number);
          this.loaded.delete(slot);
          this.dirty.delete(slot);
          this.forgotten.push(slot.manifest);
        }
      }
      if (slots.size === 0) this.scopes.delete(scope);
    }
  }

  async load(): Promise<void> {
    for (const slot of this.wanted) {
      const index = this.timeline.create();
      for (const pack of await this.store.get(this.packKeys(slot.manifest))) {
        if (!pack)
          throw new StoreFailed(`a pack of ${this.manifestKey(slot.manifest)} is missing from the local state`);
        index.load(pack);
      }
      this.hold(slot, index);
    }
    this.wanted.clear();
  }

  seal(changes: Change[]): void {
    for (const manifest of this.forgotten) {
      for (const key of [this.manifestKey(manifest), ...this.packKeys(manifest)]) changes.push({ key, value: null });
    }
    for (const { manifest, index } of this.dirty) {
      for (const value of index?.takePacks() ?? [])
        changes.push({ key: this.packKey(manifest, manifest.packs++), value });
      changes.push({ key: this.manifestKey(manifest), value: toJson(manifest) });
    }
    this.forgotten = [];
    this.dirty.clear();
    this.lastDirty = null;
    this.unloadIdle();
    this.batch++;
  }

  /** A segment that this batch used may have packs that are not stored yet, so it stays. */
  private unloadIdle(): void {
    const idle = [...this.loaded].filter((slot) => slot.usedInBatch < this.batch);
    let bytes = 0;
    for (const slot of idle.sort((a, b) => b.usedInBatch - a.usedInBatch)) {
      bytes += slot.index?.bytes ?? 0;
      if (bytes <= IDLE_BYTES) continue;
      slot.index = null;
      this.loaded.delete(slot);
    }
  }

  private slotOf(scope: string, number: number): Slot<Index> | undefined {
    const place = number & (RECENT_SLOTS - 1);
    const recent = this.recent[place];
    if (recent?.number === number && recent.scope === scope) return recent.slot;
    const slot = this.scopes.get(scope)?.get(number);
    this.recent[place] = { scope, number, slot };
    return slot;
  }

  private place(manifest: Manifest): Slot<Index> {
    const slot = { manifest, index: null, usedInBatch: this.batch };
    this.recent.fill(null);
    this.scopes.set(manifest.scope, (this.scopes.get(manifest.scope) ?? new Map()).set(manifest.number, slot));
    return slot;
  }

  private hold(slot: Slot<Index>, index: Index): Slot<Index> {
    slot.index = index;
    this.loaded.add(slot);
    return slot;
  }

  private manifestKey({ scope, number }: Manifest): string {
    return `${this.timeline.name}#${number}/${scope}`;
  }

  private packKey({ scope, number }: Manifest, pack: number): string {
    return `${this.timeline.name}/${number}/${pack}/${scope}`;
  }

  private packKeys(manifest: Manifest): string[] {
    return Array.from({ length: manifest.packs }, (_, pack) => this.packKey(manifest, pack));
  }
}
