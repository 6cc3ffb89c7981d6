import type { Analyzed } from '../events/analysis.js';
import type { Task } from '../runtime/stage.js';
import { table } from '../runtime/state/stores.js';
import type { Cost } from './llm/cost.js';
import type { Shown } from './prompt.js';

/*
 * An org's signals wait in lanes, which take turns, so that a flood from one source holds up no other. A signal is a
 * row of its own and only the ends of each lane stay in memory, so no step's work grows with the queue.
 */

export interface Waiting {
  ticket: Pick<Analyzed, 'org' | 'card' | 'position' | 'isBacklog'>;
  lane: string;
  at: number;
  /** For the kill list. Null if it is so long that a call with several would not fit in one record. */
  subject: string | null;
  shown: Shown;
  /** Its share of the calls that it has been in. */
  spent: Cost;
}

/** The backlog keeps its order, best first. No source has a name like these. */
export const BACKLOG_LANE = '\nbacklog';
/** Signals whose shared call went wrong. Each gets a call to itself. */
export const ALONE_LANE = '\nalone';
/** Not a lane: the order in which the lanes take their turns. */
const TURNS = '\nturns';

/** The numbers of a queue's first row, and of the row after its last. */
const spans = table<[first: number, end: number]>('lane-spans', { isResident: true });
const turns = table<string>('lane-turns', { isResident: true });
const waiting = table<Waiting>('waiting');
export const laneStores = [spans, turns, waiting];

export class Lanes {
  constructor(
    private readonly task: Task,
    private readonly org: string,
  ) {}

  /** How many lanes have signals. */
  get count(): number {
    return this.lengthOf(TURNS);
  }

  /** The lane whose turn it is. There must be one. */
  get next(): string {
    return this.task.get(turns, this.rowKey(TURNS, this.spanOf(TURNS)[0])) as string;
  }

  add(signal: Waiting, end: 'back' | 'front' = 'back'): void {
    if (this.lengthOf(signal.lane) === 0) this.task.set(turns, this.grow(TURNS, 'back'), signal.lane);
    this.task.set(waiting, this.grow(signal.lane, end), signal);
  }

  /** Ends the turn of the next lane. */
  pass(): void {
    const lane = this.next;
    for (const key of this.shrink(TURNS, 1)) this.task.delete(turns, key);
    if (this.lengthOf(lane) > 0) this.task.set(turns, this.grow(TURNS, 'back'), lane);
  }

  /** Takes up to `most` signals from the next lane, and then from those after it for as long as `mayJoin` says. */
  take(most: number, mayJoin: (lane: string) => boolean): Waiting[] {
    const keys: string[] = [];
    do {
      keys.push(...this.shrink(this.next, most - keys.length));
      this.pass();
    } while (keys.length < most && this.count > 0 && mayJoin(this.next));
    this.task.need(waiting, keys);
    return keys.map((key) => {
      const signal = this.task.get(waiting, key) as Waiting;
      this.task.delete(waiting, key);
      return signal;
    });
  }

  /** Gives the key of the new row. */
  private grow(queue: string, side: 'back' | 'front'): string {
    const [first, end] = this.spanOf(queue);
    this.task.set(spans, this.spanKey(queue), side === 'back' ? [first, end + 1] : [first - 1, end]);
    return this.rowKey(queue, side === 'back' ? end : first - 1);
  }

  /** Gives the keys of the rows that have left the front. */
  private shrink(queue: string, most: number): string[] {
    const [first, end] = this.spanOf(queue);
    if (first + most < end) this.task.set(spans, this.spanKey(queue), [first + most, end]);
    else this.task.delete(spans, this.spanKey(queue));
    return Array.from({ length: Math.min(most, end - first) }, (_, index) => this.rowKey(queue, first + index));
  }

  private lengthOf(queue: string): number {
    const [first, end] = this.spanOf(queue);
    return end - first;
  }

  private spanOf(queue: string): [number, number] {
    return this.task.get(spans, this.spanKey(queue)) ?? [0, 0];
  }

  private spanKey(queue: string): string {
    return `${this.org}\n${queue}`;
  }

  private rowKey(queue: string, number: number): string {
    return `${this.spanKey(queue)}\n${number}`;
  }
}
