import { buildRequests, builds, candidates } from '../../../topology/topics.js';
import { Budget } from '../../analysis/llm/budget.js';
import { controlInput, settingsOf } from '../../control/in-force.js';
import type { Brief, Build, BuildRequest } from '../../events/build.js';
import { defineStage } from '../../runtime/define-stage.js';
import { input, type Task } from '../../runtime/stage.js';
import { table } from '../../runtime/state/stores.js';
import { utcDate } from '../../runtime/time.js';
import { planFrom, planQuestion } from '../questions.js';
import { llmService, mayAskAgain, reserve } from './ask.js';
import { advance, type BuildService, buildService, fail, laneStores, noted, onCancel, take } from './lane.js';
import { forget, keepGiven, retrieve, retrieveServices, retrieveStores } from './retrieve.js';

/** Each org's running build, and how many it has started on the day of its latest. */
const turns = table<{ running: string | null; day: string; started: number }>('build-turns');
const budget = new Budget('plan');

const site = buildService('map-site', 4, ({ answer, at }, build, task) => {
  const problem = answer.failure && `the site could not be read: ${answer.failure}`;
  if (problem && build.brief.product === null) fail(task, build, at, problem);
  else askForPlan(task, noted(build, problem), at, answer.value, 0);
});

const planner: BuildService<'map-plan'> = llmService('map-plan', 4, budget, ({ request, answer, at }, build, task) => {
  if (!answer.failure) retrieve(task, { ...build, plan: planFrom(answer.value) }, at);
  else if (mayAskAgain(request, answer)) askForPlan(task, build, at, request.siteText, request.attempt + 1);
  else fail(task, build, at, `no plan: ${answer.failure.reason}`);
});

/** Lets builds in, one at a time for each org, plans them, and finds their candidates. */
export const plan = defineStage({
  name: 'plan',
  inputs: [
    controlInput(onCancel({ stopsCalls: true })),
    budget.input,
    input(builds, noticeEnd),
    input(buildRequests, admit, { trails: [builds] }),
  ],
  outputs: [builds, candidates, budget.output],
  stores: [...laneStores, ...retrieveStores, turns, budget.store],
  services: [site, planner, ...retrieveServices],
});

function admit(request: BuildRequest, task: Task): void {
  const { org, build: id, at, brief } = request;
  keepGiven(task, request);
  if (!brief) return;
  const build = newBuild(request, brief);
  const turn = task.get(turns, org);
  const day = turn && turn.day > utcDate(at) ? turn.day : utcDate(at);
  const started = turn?.day === day ? turn.started : 0;
  const { dailyBuilds } = settingsOf(task, org).map;
  if (turn?.running || started >= dailyBuilds) {
    const reason = turn?.running
      ? `build ${turn.running} is still running`
      : `over the limit of ${dailyBuilds} builds a day`;
    advance(task, build, at, { status: 'skipped', reason });
    return;
  }
  if (!take(task, build)) return;
  task.set(turns, org, { running: id, day, started: started + 1 });
  if (brief.site === null || !brief.planModels) askForPlan(task, build, at, null, 0);
  else {
    task.call(site, { org, build: id, url: brief.site });
    advance(task, build, at);
  }
}

function newBuild({ org, build: id, at, plan }: BuildRequest, brief: Brief): Build {
  return {
    org,
    id,
    status: 'running',
    step: 'plan',
    isHandedOn: false,
    done: 0,
    total: 0,
    reason: null,
    notes: [],
    requestedAt: at,
    updatedAt: at,
    brief,
    plan,
    cost: { llmCalls: 0, llmTokens: 0, llmUsd: 0, bigQueryBytes: 0 },
    scores: null,
    adds: [],
    removes: [],
  };
}

function askForPlan(task: Task, build: Build, at: number, siteText: string | null, attempt: number): void {
  const { org, id, brief } = build;
  if (!brief.planModels) {
    retrieve(task, build, at);
    return;
  }
  const request = { brief, models: brief.planModels, siteText };
  const ceiling = reserve(budget, task, build, planQuestion(request), at);
  if (typeof ceiling === 'string') fail(task, build, at, `no plan: ${ceiling}`);
  else {
    task.call(planner, { ...request, org, build: id, ceiling, attempt });
    advance(task, build, at);
  }
}

function noticeEnd({ org, id, status }: Build, task: Task): void {
  if (status === 'running') return;
  forget(task, id);
  const turn = task.get(turns, org);
  if (turn?.running === id) task.set(turns, org, { ...turn, running: null });
}
