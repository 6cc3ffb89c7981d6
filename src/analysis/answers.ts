import { analyzed } from '../../topology/topics.js';
import { blockOn } from '../board/kill-list.js';
import type { Analysis } from '../events/signal.js';
import type { Task } from '../runtime/stage.js';
import { table } from '../runtime/state/stores.js';
import type { Waiting } from './lanes.js';
import { OVER_BUDGET } from './llm/budget.js';
import type { Cost } from './llm/cost.js';
import { cacheKeyOf, type Prompt } from './prompt.js';

// Every way in which a signal gets its one Analyzed.

interface Answer {
  analysis: Analysis;
  model: string;
  cost: Cost;
}

/** Counts the backlog's cards apart, so that none is counted as unanalysed twice. */
export const STILL_UNANALYSED = 'llm.stillUnanalysed';

const cache = table<Answer>('analyses');
export const answerStores = [cache];

export function answer(task: Task, signal: Waiting, prompt: Prompt, given: Omit<Answer, 'cost'>, nowMs: number): void {
  const { ticket, shown, spent: cost } = signal;
  task.set(cache, cacheKeyOf(ticket.org, shown, prompt), { ...given, cost });
  task.emit(analyzed, { ...ticket, ...given, cost, unanalysed: null, isCached: false });
  task.count(ticket.org, 'llm.analysed', nowMs);
}

export function giveUp(task: Task, signal: Waiting, reason: string, nowMs: number): void {
  const { org, isBacklog } = signal.ticket;
  leave(task, signal, reason);
  task.count(org, isBacklog ? STILL_UNANALYSED : 'llm.unanalysed', nowMs);
  if (!isBacklog && reason.startsWith(OVER_BUDGET)) task.count(org, 'llm.overBudget', nowMs);
}

function leave(task: Task, { ticket, spent }: Waiting, reason: string): void {
  task.emit(analyzed, { ...ticket, analysis: null, model: null, cost: spent, unanalysed: reason, isCached: false });
}

/** Answers the signals that are in the cache or have been killed while they waited, and gives the rest. */
export function answerForFree(task: Task, signals: Waiting[], prompt: Prompt, nowMs: number): Waiting[] {
  const keys = signals.map(({ ticket, shown }) => cacheKeyOf(ticket.org, shown, prompt));
  task.need(cache, keys);
  return signals.filter((signal, index) => {
    const { ticket, subject, shown, at } = signal;
    const cached = task.get(cache, keys[index] as string);
    if (cached) {
      task.emit(analyzed, { ...ticket, ...cached, unanalysed: null, isCached: true });
      task.count(ticket.org, 'llm.cached', nowMs);
      return false;
    }
    const block = blockOn(task, ticket.org, subject, at) ?? blockOn(task, ticket.org, shown.repo, at);
    if (block) leave(task, signal, 'it was killed before its turn');
    return !block;
  });
}
