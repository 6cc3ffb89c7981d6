import type { Match } from '../events/verdict.js';
import type { Task } from '../runtime/stage.js';
import { table } from '../runtime/state/stores.js';
import { DAY_MS } from '../runtime/time.js';

export interface Admission extends Match {
  cycle: string | null;
}

/** A row for each source and day. Unlike a signal gate's pass, an admission can be taken back, so this is no window. */
export const admissionDays = table<Admission[]>('admissions');

/** One source's admitted requests, at any time before or after. */
export class Admissions {
  constructor(
    private readonly task: Task,
    private readonly org: string,
    private readonly source: string,
  ) {}

  /** In order of time, both bounds included. */
  between(fromMs: number, toMs: number): Admission[] {
    const keys: string[] = [];
    for (let at = fromMs; dayOf(at) <= dayOf(toMs); at += DAY_MS) keys.push(this.keyOf(at));
    this.task.need(admissionDays, keys);
    return keys
      .flatMap((key) => this.task.get(admissionDays, key) ?? [])
      .filter(({ at }) => fromMs <= at && at <= toMs)
      .sort((a, b) => a.at - b.at);
  }

  add(admission: Admission): void {
    this.change(admission.at, (day) => [...day, admission]);
  }

  release({ at }: Admission): void {
    this.change(at, (day) => day.filter((each) => each.at !== at));
  }

  private change(at: number, changed: (day: Admission[]) => Admission[]): void {
    const key = this.keyOf(at);
    this.task.set(admissionDays, key, changed(this.task.get(admissionDays, key) ?? []).slice(-MOST_A_DAY));
  }

  private keyOf(at: number): string {
    return `${this.org}\n${this.source}\n${dayOf(at)}`;
  }
}

/** Keeps a row within one record. Only a cooldown of under a minute comes near it. */
const MOST_A_DAY = 2000;

function dayOf(at: number): number {
  return Math.floor(at / DAY_MS);
}
