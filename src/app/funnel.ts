import { REJECTED, type Totals } from '../views/counts.js';
import { type Flow, flowOf } from '../views/flow.js';
import { type LlmFigures, llmFiguresOf } from './llm-figures.js';

export interface Funnel extends Flow {
  /** Rows and records that became dead letters. */
  rejected: number;
  llm: LlmFigures;
}

export function funnelOf(totals: Totals): Funnel {
  return { ...flowOf(totals), rejected: totals[REJECTED] ?? 0, llm: llmFiguresOf(totals) };
}
