import type { Count } from '../system-topics.js';
import { HOUR_MS } from '../time.js';

/** Totals by name, org and hour. */
export class Tally {
  private readonly totals = new Map<string, Map<string, Map<number, Count>>>();
  private counts: Count[] = [];

  get size(): number {
    return this.counts.length;
  }

  add(org: string, name: string, at: number, amount: number): void {
    const hour = Math.floor(at / HOUR_MS);
    const hours = inner(inner(this.totals, name), org);
    const known = hours.get(hour);
    if (known) {
      known.amount += amount;
    } else {
      const count = { org, name, hour, amount };
      hours.set(hour, count);
      this.counts.push(count);
    }
  }

  take(): Count[] {
    const { counts } = this;
    this.counts = [];
    this.totals.clear();
    return counts;
  }
}

function inner<Key, Value>(outer: Map<string, Map<Key, Value>>, key: string): Map<Key, Value> {
  let map = outer.get(key);
  if (!map) {
    map = new Map();
    outer.set(key, map);
  }
  return map;
}
