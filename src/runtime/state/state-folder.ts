import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { lockFile } from '../file-lock.js';
import { pause } from '../waiting.js';
import type { KeyValues } from './stores.js';

/** A task's place for its local store, held for as long as the task runs. */
export interface StoreHome {
  open(): Promise<KeyValues>;
  /** The store must be closed. */
  wipe(): void;
  leave(): void;
}

/** Where tasks keep their local stores. All of it can be deleted. */
export interface StoreHomes {
  has(stage: string, partition: number): boolean;
  enter(stage: string, partition: number): Promise<StoreHome>;
}

const HANDOVER_TRIES = 40;
const HANDOVER_PAUSE_MS = 50;

/** One RocksDB a task, under one folder. */
export class StateFolder implements StoreHomes {
  constructor(private readonly root: string) {}

  has(stage: string, partition: number): boolean {
    return existsSync(this.pathOf(stage, partition, 0));
  }

  /**
   * The task's last owner may share this folder and still be closing, so wait a little. If it is frozen it keeps its
   * lock, and the task moves into a spare copy.
   */
  async enter(stage: string, partition: number): Promise<StoreHome> {
    for (let tries = 0; ; tries++) {
      const path = this.pathOf(stage, partition, Math.max(0, tries - HANDOVER_TRIES));
      const leave = lockFile(`${path}.lock`);
      if (leave) {
        const open = async () => (await import('./rocks-store.js')).RocksStore.open(path);
        return { open, wipe: () => rmSync(path, { recursive: true, force: true }), leave };
      }
      if (tries < HANDOVER_TRIES) await pause(HANDOVER_PAUSE_MS);
    }
  }

  private pathOf(stage: string, partition: number, spare: number): string {
    return join(this.root, `${stage}-${partition}${spare > 0 ? `.spare-${spare}` : ''}`);
  }
}
