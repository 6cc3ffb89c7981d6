import { builds, mapVerdicts, ranked, sources } from '../../../topology/topics.js';
import { controlInput, policyOf } from '../../control/in-force.js';
import type { Build } from '../../events/build.js';
import type { MappedSource } from '../../events/mapped-source.js';
import { defineStage } from '../../runtime/define-stage.js';
import type { Task } from '../../runtime/stage.js';
import { table } from '../../runtime/state/stores.js';
import { gateAll } from '../gate.js';
import { type Choice, choiceOf, overruled, sourceOf } from '../members.js';
import { applyBuild, reviewSource } from '../orders.js';
import { picksOf, scoresOf } from '../scores.js';
import { advance, laneStores, onCancel, pile, receiving } from './lane.js';

/** By org and repo: the sources that are on the map now, and whether a user has accepted or rejected one. */
const active = table<MappedSource>('mapped', { isResident: true });
const rulings = table<boolean>('map-rulings', { isResident: true });
const keyOf = (org: string, repo: string) => `${org}\n${repo}`;

const review = reviewSource.handle(({ org, at, body: { verdict, isAccepted } }, task) => {
  if (!task.owns(org)) return;
  const ruled = overruled(verdict, isAccepted);
  task.set(rulings, keyOf(org, verdict.repo), isAccepted);
  task.emit(mapVerdicts, ruled);
  persist(task, { ...sourceOf(ruled), at });
});

const apply = applyBuild.handle(({ org, at, body }, task) => {
  if (!task.owns(org)) return;
  const reason = `build ${body.build} did not choose it`;
  for (const source of leftOut(task, org, body)) persist(task, { ...source, at, isActive: false, reason });
  for (const source of body.activate)
    if (task.get(rulings, keyOf(org, source.source)) !== false) persist(task, { ...source, at });
});

/** Gates, persists and scores. A build adds sources by itself, but removes them only when a user applies it. */
export const map = defineStage({
  name: 'map',
  inputs: [controlInput(onCancel({ stopsCalls: false }), review, apply), ...receiving(ranked, 'gate', finish)],
  outputs: [builds, mapVerdicts, sources],
  stores: [...laneStores, active, rulings],
});

function finish(build: Build, task: Task): void {
  const { org, id, updatedAt: at } = build;
  const policy = policyOf(task, org);
  const gated = gateAll(pile.all(task, id), policy);
  const verdicts = gated.map((verdict) => {
    const ruling = task.get(rulings, keyOf(org, verdict.repo));
    return ruling === undefined ? verdict : overruled(verdict, ruling);
  });
  for (const verdict of verdicts) task.emit(mapVerdicts, verdict);

  const choice = choiceOf(verdicts);
  advance(task, build, at, {
    status: 'done',
    done: build.total,
    scores: scoresOf(picksOf(gated, policy.mapGate.maxSources)),
    adds: choice.activate.map(({ source }) => source).filter((source) => !task.get(active, keyOf(org, source))),
    removes: leftOut(task, org, choice).map(({ source }) => source),
  });
  if (!build.brief.isTrial) for (const source of choice.activate) persist(task, { ...source, at });
}

function leftOut(task: Task, org: string, { activate, spare }: Choice): MappedSource[] {
  const kept = new Set([...activate.map(({ source }) => source), ...spare]);
  return task
    .entries(active)
    .filter(([key, source]) => source.org === org && !kept.has(source.source) && !task.get(rulings, key))
    .map(([, source]) => source);
}

function persist(task: Task, source: MappedSource): void {
  const key = keyOf(source.org, source.source);
  if (!source.isActive && !task.get(active, key)) return;
  if (source.isActive) task.set(active, key, source);
  else task.delete(active, key);
  task.emit(sources, source);
}
