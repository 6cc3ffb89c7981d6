import { hash } from 'node:crypto';
import type { Position } from '../schema/fields.js';
import type { Task } from '../stage.js';
import { segmentOf, type Timeline } from './stores.js';
import { type Pass, WindowSegment } from './window-segment.js';

/** A window's key: the SHA-256 of some text, one character a byte. The first ten bytes count. */
export function digest(text: string): string {
  return hash('sha256', text, 'binary');
}

/** Remembers every time that a key passed, so that time may run in any direction. */
export class Window implements Timeline<Pass, WindowSegment> {
  readonly kind = 'timeline';

  /** With `isTagged`, each pass also keeps a tag of sixteen hex digits. */
  constructor(
    readonly name: string,
    private readonly isTagged = false,
  ) {}

  create(): WindowSegment {
    return new WindowSegment(this.isTagged);
  }

  /** The key's nearest pass that lies less than `windowMs` from `at`, before or after. */
  nearest(task: Task, key: string, at: number, windowMs: number): Pass | null {
    let nearest: Pass | null = null;
    const last = segmentOf(at + windowMs);
    for (let number = segmentOf(at - windowMs); number <= last; number++) {
      const withinMs: number = nearest ? Math.abs(nearest.at - at) : windowMs;
      nearest = task.segment(this, '', number)?.nearest(key, at, withinMs) ?? nearest;
    }
    return nearest;
  }

  pass(task: Task, key: string, at: number, { partition, offset }: Position, tag = ''): void {
    task.append(this, '', at, { key, at, partition, offset, tag });
  }
}
