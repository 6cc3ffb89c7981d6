import { STAGES } from '../../topology/stages.js';
import { control } from '../../topology/topics.js';
import { STILL_UNANALYSED } from '../analysis/answers.js';
import { estimateOf } from '../analysis/estimate.js';
import { usedBy } from '../analysis/llm/budget.js';
import type { Cost } from '../analysis/llm/cost.js';
import { llmSettingsFrom } from '../config/llm.js';
import type { Card } from '../events/card.js';
import { UsageError } from '../runtime/errors.js';
import { analyzeBacklog } from '../signals/admission.js';
import { type CardRow, cardsAt, rankCards } from '../views/cards.js';
import { sumOf, totalsOf } from '../views/counts.js';
import { spendShelf } from '../views/shelves.js';
import { append } from './append.js';
import { freshSinceMs } from './board.js';
import { sendDeliveries } from './deliver.js';
import { type LlmFigures, llmFiguresOf } from './llm-figures.js';
import type { Progress } from './publish.js';
import type { Session } from './session.js';
import { syncSettings } from './settings.js';

export interface BacklogQuery {
  /** Only so many of the best cards. */
  limit?: number;
  /** Stale cards too. */
  all?: boolean;
}

export interface AnalysisEstimate extends Cost {
  cards: number;
  /** Of the daily budget, by analysis and the source map together. */
  usedToday: Cost;
}

export interface AnalysisReport extends Pick<LlmFigures, 'analysed' | 'cached' | 'calls' | 'tokens' | 'usd'> {
  /** The cards that still have no analysis, and why, for those that were tried. */
  left: number;
  reasons: Record<string, number>;
}

/** An order is one record, and every task reads it. */
const CARDS_PER_ORDER = 2000;

export async function estimateAnalysis(session: Session, query: BacklogQuery = {}): Promise<AnalysisEstimate> {
  const { icp, llm } = llmOf(session);
  const { view, org } = session;
  const rows = (await backlogOf(session, query)).slice(0, query.limit);
  const cost = estimateOf(cardsIn(session, rows), icp, llmSettingsFrom(llm));
  return { cards: rows.length, ...cost, usedToday: usedBy(spendShelf.list(view.store, org), session.now()) };
}

export async function analyze(
  session: Session,
  { onProgress, ...query }: BacklogQuery & { onProgress?(progress: Progress): void } = {},
): Promise<AnalysisReport> {
  const { view, org, supervisor } = session;
  llmOf(session);
  await syncSettings(session);
  const before = totalsOf(await view.catchUp(), org);
  const soFar = async () => {
    const totals = sumOf([totalsOf(await view.catchUp(), org), before], (index) => (index === 0 ? 1 : -1));
    return { ...llmFiguresOf(totals), unanalysed: totals[STILL_UNANALYSED] ?? 0 };
  };
  // What an interrupted call left in the queue must not be ordered again.
  await supervisor.drain(STAGES);

  const ids = Array.from(cardsIn(session, (await backlogOf(session, query)).slice(0, query.limit)), ({ id }) => id);
  const report = async () => {
    const { analysed, cached, unanalysed } = await soFar();
    onProgress?.({ phase: 'processing', done: analysed + cached + unanalysed, total: ids.length });
  };
  const tried = new Set<string>();
  while (tried.size < ids.length) {
    const cards = ids.slice(tried.size, tried.size + CARDS_PER_ORDER);
    const { unanalysed } = await soFar();
    await append(session, control, [analyzeBacklog.event(org, session.now(), { cards })]);
    await supervisor.drain(STAGES, { onProgress: onProgress && report });
    for (const id of cards) tried.add(id);
    // The budget is spent, or the endpoint is down.
    if ((await soFar()).unanalysed - unanalysed > cards.length / 2) break;
  }
  await sendDeliveries(session);

  const left = await backlogOf(session, query);
  const reasons: Record<string, number> = {};
  for (const { id, unanalysed } of cardsIn(session, left))
    if (tried.has(id) && unanalysed) reasons[unanalysed] = (reasons[unanalysed] ?? 0) + 1;
  const { analysed, cached, calls, tokens, usd } = await soFar();
  return { analysed, cached, calls, tokens, usd, left: left.length, reasons };
}

function llmOf({ hasConfig, config: { icp, llm }, configPath }: Session) {
  if (hasConfig && icp && llm) return { icp, llm };
  throw new UsageError(`no LLM is configured: put "icp: TEXT" and "llm: {model: NAME}" in ${configPath}`);
}

/** Best first. */
async function backlogOf({ view, org }: Session, { all }: BacklogQuery): Promise<CardRow[]> {
  const store = await view.catchUp();
  const seenSinceMs = all ? undefined : freshSinceMs(store, org);
  return rankCards(store, org, { statuses: ['pending'], isAnalysed: false, seenSinceMs });
}

function* cardsIn({ view, org }: Session, rows: CardRow[]): Generator<Card> {
  for (let first = 0; first < rows.length; first += CARDS_PER_ORDER)
    yield* cardsAt(view.store, org, rows.slice(first, first + CARDS_PER_ORDER));
}
