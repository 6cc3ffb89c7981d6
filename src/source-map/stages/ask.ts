import type { Budget } from '../../analysis/llm/budget.js';
import { type Cost, ceilingOf } from '../../analysis/llm/cost.js';
import type { Question } from '../../analysis/llm/question.js';
import type { Failure, Reply } from '../../analysis/llm/reply.js';
import { settingsOf } from '../../control/in-force.js';
import { NO_LLM } from '../../events/analysis.js';
import type { Build } from '../../events/build.js';
import type { Task } from '../../runtime/stage.js';
import type { Asked } from '../calls.js';
import { type AnswerStep, type BuildService, buildService } from './lane.js';

const RETRIES = 2;
/** The client has already retried an endpoint that was busy or down. */
const WORTH_ASKING_AGAIN: Failure['kind'][] = ['invalid', 'cut-off', 'refused', 'timeout'];

/** Holds the most that a question can cost, or says why the budget refuses it. */
export function reserve(budget: Budget, task: Task, { org }: Build, question: Question, at: number): Cost | string {
  const { llm } = settingsOf(task, org);
  if (!llm) return NO_LLM;
  const ceiling = ceilingOf(question, llm.prices);
  const refusal = budget.refusal(task, org, llm, ceiling, at);
  if (refusal === null) budget.hold(task, org, ceiling);
  return refusal ?? ceiling;
}

export function mayAskAgain({ attempt }: Asked, { failure }: Reply<unknown>): boolean {
  return attempt < RETRIES && (failure === null || WORTH_ASKING_AGAIN.includes(failure.kind));
}

/** Settles every answer with the budget, even a cancelled build's, and adds it to the build's cost. */
export function llmService<Name extends 'map-plan' | 'map-rank'>(
  name: Name,
  concurrency: number,
  budget: Budget,
  step: AnswerStep<Name>,
): BuildService<Name> {
  const whileHeld = buildService(name, concurrency, (answered, build, task) => {
    const { calls, cost } = answered.answer;
    const { llmCalls, llmTokens, llmUsd } = build.cost;
    const spent = { llmCalls: llmCalls + calls, llmTokens: llmTokens + cost.tokens, llmUsd: llmUsd + cost.usd };
    step(answered, { ...build, cost: { ...build.cost, ...spent } }, task);
  });
  return {
    ...whileHeld,
    step(answered, task, from) {
      const { org, ceiling } = answered.request;
      budget.settle(task, org, ceiling, answered.answer, answered.at);
      whileHeld.step(answered, task, from);
    },
  };
}
