import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Stage } from '../../runtime/stage.js';
import { State } from '../../runtime/state/state.js';
import type { Change, KeyValues } from '../../runtime/state/stores.js';

/** The state of this many events, among all who share the memory, never touches the disk. */
const EVENTS_IN_MEMORY = 150_000;
const EVENTS_PER_WRITE = 10_000;

/** A task's state that leaves no trace. It moves to a temporary RocksDB once its history proves long. */
export class Scratch {
  private constructor(
    readonly state: State,
    private readonly store: LateStore,
    private eventsToWrite: number,
  ) {}

  static async open({ stores }: Stage, sharers = 1): Promise<Scratch> {
    const store = new LateStore();
    return new Scratch(await State.open(stores, store, true), store, EVENTS_IN_MEMORY / sharers);
  }

  /** Call it between steps. */
  async after(events: number): Promise<void> {
    this.eventsToWrite -= events;
    if (this.eventsToWrite > 0) return;
    this.eventsToWrite = EVENTS_PER_WRITE;
    await this.store.write(this.state.seal());
  }

  close(): Promise<void> {
    return this.store.close();
  }
}

/** Empty, and without a folder, until it is first written to. */
class LateStore implements KeyValues {
  private folder: string | undefined;
  private rocks: KeyValues | undefined;

  async get(keys: string[]): Promise<(Buffer | null)[]> {
    return this.rocks?.get(keys) ?? keys.map(() => null);
  }

  async scan(prefix: string): Promise<[string, Buffer][]> {
    return this.rocks?.scan(prefix) ?? [];
  }

  async write(changes: Change[]): Promise<void> {
    this.folder ??= mkdtempSync(join(tmpdir(), 'sluice-replay-'));
    this.rocks ??= await (await import('../../runtime/state/rocks-store.js')).RocksStore.open(this.folder);
    await this.rocks.write(changes);
  }

  async close(): Promise<void> {
    try {
      await this.rocks?.close();
    } finally {
      if (this.folder) rmSync(this.folder, { recursive: true, force: true });
    }
  }
}
