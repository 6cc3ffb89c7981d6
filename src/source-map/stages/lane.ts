import { builds } from '../../../topology/topics.js';
import { controlStores } from '../../control/in-force.js';
import type { Build, BuildStep } from '../../events/build.js';
import type { Candidate } from '../../events/candidate.js';
import { type Answered, type Input, input, type Service, type Task } from '../../runtime/stage.js';
import { table } from '../../runtime/state/stores.js';
import { abandonCalls, pendingCalls } from '../../runtime/task/pending-calls.js';
import type { Topic } from '../../runtime/topic.js';
import type { AnswerOf, Calls, RequestTo } from '../calls.js';
import { cancelBuild } from '../orders.js';
import { Pile } from './pile.js';

/*
 * A build's life. It is a baton: one stage holds it at a time, and only that stage writes it to `builds`. The holder
 * writes its candidates to the next topic and hands the build on with their count, so the next stage knows when it has
 * them all, in whatever order the two topics reach it.
 */

const MOST_NOTES = 20;

const held = table<Build>('held-builds', { isResident: true });
const cancelled = table<true>('cancelled-builds');
/** The candidates that the stage has been given, or is gathering. */
export const pile = new Pile<Candidate>('candidates');

export const laneStores = [...controlStores, held, cancelled, ...pile.stores];

/** Changes a build and reports it. Once it has ended or been handed on, this stage forgets it. */
export function advance(task: Task, before: Build, at: number, change: Partial<Build> = {}): Build {
  const build = { ...before, isHandedOn: false, ...change, updatedAt: Math.max(at, before.updatedAt) };
  task.emit(builds, build);
  if (build.status === 'running' && !build.isHandedOn) task.set(held, build.id, build);
  else {
    task.delete(held, build.id);
    pile.clear(task, build.id);
  }
  return build;
}

export function fail(task: Task, build: Build, at: number, reason: string): void {
  advance(task, build, at, { status: 'failed', reason });
}

export function noted(build: Build, note: string | null): Build {
  const isNew = note !== null && !build.notes.includes(note) && build.notes.length < MOST_NOTES;
  return isNew ? { ...build, notes: [...build.notes, note] } : build;
}

export function handOn(
  task: Task,
  build: Build,
  at: number,
  topic: Topic<Candidate>,
  step: BuildStep,
  candidates: Candidate[],
): void {
  for (const candidate of candidates) task.emit(topic, candidate);
  advance(task, build, at, { step, isHandedOn: true, done: 0, total: candidates.length });
}

/** Takes the baton, and says whether the build is to go on. */
export function take(task: Task, build: Build): boolean {
  const isCancelled = task.get(cancelled, build.id) === true;
  if (isCancelled) advance(task, build, build.updatedAt, { status: 'cancelled' });
  else task.set(held, build.id, build);
  return !isCancelled;
}

/** The inputs of a stage that starts once a build has been handed to it at `step`, and its candidates are all in. */
export function receiving(
  topic: Topic<Candidate>,
  step: BuildStep,
  start: (build: Build, task: Task) => void,
): Input[] {
  const startIfWhole = (id: string, task: Task) => {
    const build = task.get(held, id);
    if (build?.isHandedOn && build.total === pile.sizeOf(task, id)) start(build, task);
  };
  return [
    input(topic, (candidate, task) => {
      if (task.get(cancelled, candidate.build)) return;
      pile.add(task, candidate.build, candidate);
      startIfWhole(candidate.build, task);
    }),
    input(builds, (build, task) => {
      if (build.isHandedOn && build.step === step && take(task, build)) startIfWhole(build.id, task);
    }),
  ];
}

const isFor = (build: string, request: unknown) => (request as { build: string }).build === build;

/** A cancelled build's calls are stopped, except those to the LLM: they are paid for, and the budget must hear how much. */
export function onCancel({ stopsCalls }: { stopsCalls: boolean }) {
  return cancelBuild.handle(({ org, at, body: { build: id } }, task) => {
    if (!task.owns(org)) return;
    task.set(cancelled, id, true);
    const build = task.get(held, id);
    if (build) advance(task, build, at, { status: 'cancelled' });
    if (stopsCalls) abandonCalls(task, (request) => isFor(id, request) && !Object.hasOwn(request as object, 'ceiling'));
  });
}

/** How many of this stage's calls for a build are still unanswered. */
export function callsOpen(task: Task, build: string): number {
  return task.entries(pendingCalls).filter(([, { request }]) => isFor(build, request)).length;
}

export type BuildService<Name extends keyof Calls> = Service<RequestTo<Name>, AnswerOf<Name>>;
export type AnswerStep<Name extends keyof Calls> = (
  answered: Answered<RequestTo<Name>, AnswerOf<Name>>,
  build: Build,
  task: Task,
) => void;

/** A service whose answers matter only while their build is held. */
export function buildService<Name extends keyof Calls>(
  name: Name,
  concurrency: number,
  step: AnswerStep<Name>,
): BuildService<Name> {
  return {
    name,
    concurrency,
    step(answered, task) {
      const build = task.get(held, answered.request.build);
      if (build) step(answered, build, task);
    },
  };
}
