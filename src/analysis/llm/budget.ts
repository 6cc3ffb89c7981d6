import { llmSpend } from '../../../topology/topics.js';
import type { LlmSettings } from '../../config/llm.js';
import type { Spend } from '../../events/spend.js';
import { input, type Task } from '../../runtime/stage.js';
import { table } from '../../runtime/state/stores.js';
import { DAY_MS } from '../../runtime/time.js';
import { type Cost, FREE, scaled, sumOf } from './cost.js';
import type { Bill } from './reply.js';

const DAILY_UNPRICED_TOKENS = 2_000_000;
export const OVER_BUDGET = 'over the daily LLM budget';

type Limits = Pick<LlmSettings, 'dailyUsd' | 'dailyTokens'>;

/** By org, then by stage. */
const accounts = table<Record<string, Spend>>('llm-accounts', { isResident: true });

/**
 * An org's daily LLM budget, as one stage keeps to it. Every stage publishes its own account and reads the others', so
 * the limit is one total. A stage declares `input`, `output` and `store`; before a call it asks `refusal`, then `hold`s
 * the call's ceiling; with the answer it must `settle`.
 */
export class Budget {
  readonly input = input(llmSpend, (spend, task) => {
    if (spend.stage !== this.stage) keep(task, spend);
  });
  readonly output = llmSpend;
  readonly store = accounts;

  constructor(private readonly stage: string) {}

  /** Why that much more cannot be spent, if it cannot. `nowMs` is real time; one that is out of date never allows more. */
  refusal(task: Task, org: string, limits: Limits, ceiling: Cost, nowMs: number): string | null {
    return refusalOf(limits, sumOf([ceiling, usedBy(Object.values(task.get(accounts, org) ?? {}), nowMs)]));
  }

  hold(task: Task, org: string, ceiling: Cost): void {
    const account = this.accountOf(task, org);
    this.publish(task, { ...account, held: sumOf([account.held, ceiling]) });
  }

  /** Swaps the ceiling for what the call cost, on the day of its answer, and counts it. */
  settle(task: Task, org: string, ceiling: Cost, { calls, cost }: Bill, answeredAt: number): void {
    const account = this.accountOf(task, org);
    const held = sumOf([account.held, scaled(ceiling, -1)]);
    this.publish(task, {
      ...account,
      at: Math.max(account.at, answeredAt),
      spent: sumOf([spentOn(account, answeredAt), cost]),
      // Tokens are whole, so they show when only a rounding error is left of the dollars.
      held: held.tokens > 0 ? held : FREE,
    });
    if (calls === 0) return;
    for (const [name, amount] of Object.entries({ calls, ...cost })) task.count(org, `llm.${name}`, answeredAt, amount);
  }

  private accountOf(task: Task, org: string): Spend {
    return task.get(accounts, org)?.[this.stage] ?? { org, stage: this.stage, at: 0, spent: FREE, held: FREE };
  }

  private publish(task: Task, spend: Spend): void {
    keep(task, spend);
    task.emit(llmSpend, spend);
  }
}

/** What these accounts have spent on that day, and hold now. */
export function usedBy(spends: Spend[], nowMs: number): Cost {
  return sumOf(spends.flatMap((spend) => [spentOn(spend, nowMs), spend.held]));
}

/** The limit that a day's total would break. */
function refusalOf({ dailyUsd, dailyTokens }: Limits, total: Cost): string | null {
  const over = (limit: string) => `${OVER_BUDGET} of ${limit}`;
  if (dailyUsd === 0 || total.usd > dailyUsd) return over(`$${dailyUsd}`);
  const [tokens, limit] =
    dailyTokens === null ? [total.unpricedTokens, DAILY_UNPRICED_TOKENS] : [total.tokens, dailyTokens];
  return tokens > limit ? over(`${limit} tokens`) : null;
}

function spentOn({ at, spent }: Spend, nowMs: number): Cost {
  return Math.floor(nowMs / DAY_MS) > Math.floor(at / DAY_MS) ? FREE : spent;
}

function keep(task: Task, spend: Spend): void {
  task.set(accounts, spend.org, { ...task.get(accounts, spend.org), [spend.stage]: spend });
}
