import { builds, probed, ranked } from '../../../topology/topics.js';
import { Budget } from '../../analysis/llm/budget.js';
import { isAboutQuestion } from '../../analysis/llm/reply.js';
import { controlInput, policyOf } from '../../control/in-force.js';
import type { Build } from '../../events/build.js';
import { defineStage } from '../../runtime/define-stage.js';
import type { Task } from '../../runtime/stage.js';
import { inOrder, isDeserted } from '../gate.js';
import { RANK_BATCH, rankingFrom, rankQuestion, shownToRanker } from '../questions.js';
import { llmService, mayAskAgain, reserve } from './ask.js';
import { advance, type BuildService, callsOpen, handOn, laneStores, noted, onCancel, pile, receiving } from './lane.js';

/*
 * The pile holds the candidates with the most people first, so that a budget which runs out was spent on the best.
 * A build's `total` is how many of them are to be ranked, and `done` how many have been asked about.
 */

const CALLS_A_BUILD = 4;
const budget = new Budget('rank');

const ranker: BuildService<'map-rank'> = llmService('map-rank', 16, budget, ({ request, answer, at }, build, task) => {
  const { value, failure, model } = answer;
  const missing: number[] = [];
  const asked = request.indexes.map((index) => ({ index }));
  pile.update(task, build.id, asked, (candidate, { index }) => {
    const ranking = value && rankingFrom(value, candidate, request, model);
    if (!ranking) missing.push(index);
    return { ...candidate, ranking };
  });
  if (missing.length === 0) return goOn(task, build, at);
  if (mayAskAgain(request, answer))
    return goOn(task, unranked(build, ask(task, build, at, missing, request.attempt + 1)), at);
  const isEndpointDown = failure && !isAboutQuestion(failure);
  const done = isEndpointDown ? build.total : build.done;
  goOn(task, unranked({ ...build, done }, failure?.reason ?? 'the model left them out'), at);
});

/** Has the LLM judge the candidates. One that it cannot be asked about goes on unranked. */
export const rank = defineStage({
  name: 'rank',
  inputs: [controlInput(onCancel({ stopsCalls: false })), budget.input, ...receiving(probed, 'rank', start)],
  outputs: [builds, ranked, budget.output],
  stores: [...laneStores, budget.store],
  services: [ranker],
});

function start(build: Build, task: Task): void {
  const policy = policyOf(task, build.org);
  const all = inOrder(pile.all(task, build.id));
  const wanted = all.filter((candidate) => !isDeserted(candidate, policy));
  pile.replace(task, build.id, [...wanted, ...all.filter((candidate) => isDeserted(candidate, policy))]);
  goOn(task, { ...build, total: build.brief.rankModels ? wanted.length : 0 }, build.updatedAt);
}

function goOn(task: Task, before: Build, at: number): void {
  let build = before;
  while (build.done < build.total && callsOpen(task, build.id) < CALLS_A_BUILD) {
    const { done, total } = build;
    const indexes = Array.from({ length: Math.min(RANK_BATCH, total - done) }, (_, index) => done + index);
    const refusal = ask(task, build, at, indexes, 0);
    // Calls in flight mostly cost less than is held for them, which may leave room.
    if (refusal !== null && callsOpen(task, build.id) > 0) break;
    build = unranked({ ...build, done: refusal === null ? done + indexes.length : total }, refusal);
  }
  advance(task, build, at);
  if (callsOpen(task, build.id) === 0) handOn(task, build, at, ranked, 'gate', inOrder(pile.all(task, build.id)));
}

/** Says why not, if it cannot ask. */
function ask(task: Task, build: Build, at: number, indexes: number[], attempt: number): string | null {
  const { org, id, brief, plan } = build;
  if (!brief.rankModels || !plan) return 'the build has no plan';
  const request = { brief, models: brief.rankModels, plan, repos: pile.some(task, id, indexes).map(shownToRanker) };
  const ceiling = reserve(budget, task, build, rankQuestion(request), at);
  if (typeof ceiling === 'string') return ceiling;
  task.call(ranker, { ...request, org, build: id, indexes, ceiling, attempt });
  return null;
}

function unranked(build: Build, why: string | null): Build {
  return noted(build, why && `some candidates were not ranked: ${why}`);
}
