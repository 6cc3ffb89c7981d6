import type { Policy } from '../../topology/policies.js';
import { signals } from '../../topology/topics.js';
import type { Subject } from '../board/subjects.js';
import type { Memory } from '../control/in-force.js';
import type { Match } from '../events/verdict.js';
import type { Task } from '../runtime/stage.js';
import { digest, Window } from '../runtime/state/window.js';
import type { Pass } from '../runtime/state/window-segment.js';
import type { Arrival } from './arrival.js';

/** Why a gate dropped a signal. */
export interface Drop {
  reason: string;
  matched: Match | null;
  until: number | null;
  /** The card that the signal becomes a sighting on. */
  card?: string;
  /** The signal's subject becomes that card's for good. */
  merges?: boolean;
}

/** A gate that lets a signal pass remembers it, if it has a memory. `Known` is what its stage has looked up. */
export interface Gate<Known = undefined> {
  name: string;
  memory?: Memory;
  judge(arrival: Arrival, task: Task, known: Known): Drop | null;
  /** The signal passed, and a later gate has merged it into this card: its pass is now the card's. */
  passOn?(arrival: Arrival, task: Task, card: string): void;
}

export type TriageGate = Gate<Subject>;

export function memoriesOf(gates: Gate<never>[]): Memory[] {
  return gates.flatMap(({ memory }) => memory ?? []);
}

/** The memory of a gate that drops a key which it passed less than a window ago, or ahead. */
export class Passes implements Memory {
  readonly timeline: Window;

  /** With `keepsCards`, each pass notes the card that its signal was bound for. */
  constructor(
    name: string,
    private readonly reason: string,
    readonly windowMs: (policy: Policy) => number,
    keepsCards = false,
  ) {
    this.timeline = new Window(name, keepsCards);
  }

  /** Drops the signal if the key has passed, and otherwise notes that it passes now. */
  judge(arrival: Arrival, task: Task, key: string, card?: string): Drop | null {
    if (this.windowMs(arrival.policy) === 0) return null;
    const hashed = this.keyOf(arrival, key);
    const drop = this.find(arrival, task, hashed);
    if (!drop) this.note(arrival, task, hashed, card);
    return drop;
  }

  /** Notes that the key passes now, whatever has passed before. */
  remember(arrival: Arrival, task: Task, key: string, card: string): void {
    if (this.windowMs(arrival.policy) > 0) this.note(arrival, task, this.keyOf(arrival, key), card);
  }

  keyOf({ signal }: Arrival, key: string): string {
    return digest(`${signal.org}\n${key}`);
  }

  find({ signal, policy }: Arrival, task: Task, hashed: string): Drop | null {
    const windowMs = this.windowMs(policy);
    const pass = this.timeline.nearest(task, hashed, signal.at, windowMs);
    return pass && this.dropFor(pass, windowMs);
  }

  note({ signal, position }: Arrival, task: Task, hashed: string, card?: string): void {
    this.timeline.pass(task, hashed, signal.at, position, card);
  }

  private dropFor({ at, partition, offset, tag }: Pass, windowMs: number): Drop {
    const matched = { at, position: { topic: signals.name, partition, offset } };
    return { reason: this.reason, matched, until: at + Math.round(windowMs), card: tag || undefined };
  }
}
