import { GATE_ORDER } from '../../topology/stages.js';
import { toMillionths } from '../analysis/llm/cost.js';
import type { Totals } from '../views/counts.js';

export interface LlmFigures {
  /** Requests sent, by analysis and the source map, retries included. */
  calls: number;
  tokens: number;
  /** Of the tokens that have a price. */
  usd: number;
  unpricedTokens: number;
  /** Signals, by how their turn at the LLM ended. */
  analysed: number;
  cached: number;
  /** Sent to the board without one, though `analyze` may have caught up since; and those of them over budget. */
  unanalysed: number;
  overBudget: number;
  /** Signals that needed no analysis, by the gate that dropped them. */
  avoided: Record<string, number>;
  /** What those and the cached ones would have cost, at the average of the analysed. Null until some are. */
  saved: { calls: number; tokens: number; usd: number } | null;
}

export function llmFiguresOf(totals: Totals): LlmFigures {
  const total = (name: string) => totals[name] ?? 0;
  const llm = (name: string) => total(`llm.${name}`);
  const byGate = GATE_ORDER.signals
    .map((gate) => [gate, total(`signals.dropped.${gate}`) - llm(`tooLate.${gate}`)] as const)
    .filter(([, count]) => count > 0);
  const spared = byGate.reduce((sum, [, count]) => sum + count, llm('cached'));
  const saved = (name: string) => (spared * llm(`analysis.${name}`)) / llm('analysed');
  return {
    calls: llm('calls'),
    tokens: llm('tokens'),
    usd: toMillionths(llm('usd')),
    unpricedTokens: llm('unpricedTokens'),
    analysed: llm('analysed'),
    cached: llm('cached'),
    unanalysed: llm('unanalysed'),
    overBudget: llm('overBudget'),
    avoided: Object.fromEntries(byGate),
    saved:
      llm('analysed') > 0
        ? { calls: Math.round(saved('calls')), tokens: Math.round(saved('tokens')), usd: toMillionths(saved('usd')) }
        : null,
  };
}
