import { GATE_ORDER } from '../../topology/stages.js';
import type { Totals } from './counts.js';

/** What went through the gates. */
export interface Flow {
  /** Scan requests. */
  sources: { in: number; dropped: Record<string, number>; admitted: number };
  /** Once the stages have settled, `in` is all that was dropped plus what was queued. */
  signals: { in: number; dropped: Record<string, number>; queued: number };
}

export function flowOf(totals: Totals): Flow {
  const total = (name: string) => totals[name] ?? 0;
  const dropped = (kind: string, order: string[]) => {
    const gates = order.map((gate) => [gate, total(`${kind}.dropped.${gate}`)] as const);
    return Object.fromEntries(gates.filter(([, count]) => count > 0));
  };
  return {
    sources: {
      in: total('sources.in'),
      dropped: dropped('sources', GATE_ORDER.sources),
      admitted: total('sources.admitted'),
    },
    signals: {
      in: total('signals.in'),
      dropped: dropped('signals', GATE_ORDER.signals),
      queued: total('signals.queued'),
    },
  };
}
