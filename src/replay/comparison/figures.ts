import { type Cost, FREE, sumOf, toMillionths } from '../../analysis/llm/cost.js';
import { counterOf, type Verdict } from '../../events/verdict.js';
import { DAY_MS, type Span as OpenSpan, utcDate } from '../../runtime/time.js';
import { flowOf } from '../../views/flow.js';
import type { Answers } from '../history/answers.js';
import type { Side } from '../report.js';

/** In event time. All of history is played, and only what lies within this is counted. */
export type Span = Required<OpenSpan>;

export function isWithin({ sinceMs, untilMs }: Span, at: number): boolean {
  return sinceMs <= at && at < untilMs;
}

export function addTo<Key>(counts: Map<Key, number>, key: Key, amount = 1): void {
  counts.set(key, (counts.get(key) ?? 0) + amount);
}

/** One side's own counts. */
export class Figures {
  /** By gate; null for what passed them all. */
  private readonly gates = { signal: new Map<string | null, number>(), source: new Map<string | null, number>() };
  private readonly queuedByDay = new Map<number, number>();
  private readonly endings = { analysed: 0, cached: 0, unanalysed: 0, unknown: 0 };
  private cost = FREE;

  constructor(readonly span: Span) {}

  addVerdict({ kind, gate, at }: Verdict): void {
    if (kind === 'decision' || !isWithin(this.span, at)) return;
    addTo(this.gates[kind], gate);
    if (kind === 'signal' && gate === null) addTo(this.queuedByDay, Math.floor(at / DAY_MS));
  }

  addAnalysis(at: number, ending: keyof Figures['endings'], cost: Cost): void {
    if (!isWithin(this.span, at)) return;
    this.endings[ending]++;
    this.cost = sumOf([this.cost, cost]);
  }

  report({ bill }: Answers): Omit<Side, 'name' | 'lookalikes' | 'map'> {
    const totals = new Map<string, number>();
    for (const [kind, passed] of [
      ['signal', 'queued'],
      ['source', 'admitted'],
    ] as const) {
      for (const [gate, count] of this.gates[kind]) {
        addTo(totals, counterOf({ kind, outcome: gate ? 'dropped' : passed, gate }), count);
        addTo(totals, `${kind}s.in`, count);
      }
    }
    const { tokens, usd } = this.cost;
    const calls = bill.tokens > 0 ? Math.round((bill.calls * tokens) / bill.tokens) : 0;
    const days = [...this.queuedByDay].sort(([a], [b]) => a - b);
    return {
      ...flowOf(Object.fromEntries(totals)),
      llm: { calls, tokens: Math.round(tokens), usd: toMillionths(usd), ...this.endings },
      queuedByDay: Object.fromEntries(days.map(([day, count]) => [utcDate(day * DAY_MS), count])),
    };
  }
}
