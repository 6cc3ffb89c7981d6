import { builds, candidates, mapPeople, mapVerdicts, probed } from '../../../topology/topics.js';
import { blockOn, killListInputs, killListStores } from '../../board/kill-list.js';
import { controlInput, policyOf, settingsOf } from '../../control/in-force.js';
import type { Build } from '../../events/build.js';
import type { Candidate } from '../../events/candidate.js';
import { defineStage } from '../../runtime/define-stage.js';
import type { Task } from '../../runtime/stage.js';
import { table } from '../../runtime/state/stores.js';
import { utcDate } from '../../runtime/time.js';
import { type Attempted, GITHUB_CALLS, REPOS_A_CALL, type Scanned } from '../calls.js';
import { inChunks } from '../facts.js';
import { prefilter, stopped } from '../prefilter/prefilter.js';
import { capRefusal, withHeadroom } from '../probe/bytes.js';
import { doubtAbout, mayLackStars } from '../probe/evidence.js';
import type { Measured } from '../probe/measure.js';
import type { Target } from '../probe/scan.js';
import {
  type AnswerStep,
  advance,
  buildService,
  callsOpen,
  fail,
  handOn,
  laneStores,
  noted,
  onCancel,
  pile,
  receiving,
} from './lane.js';

const PEOPLE_A_PART = 10_000;

/** What each org's queries have been allowed to bill on the day of its latest. */
const billed = table<{ day: string; bytes: number }>('bigquery-bytes');

const takeScan: AnswerStep<'map-archive' | 'map-bigquery'> = ({ answer, at, isLastPart }, build, task) => {
  if (answer.failure !== null) return fail(task, build, at, `the probe failed: ${answer.failure}`);
  const { found, bytes, note } = answer.value;
  pile.update(task, build.id, found, (candidate, each) => ({
    ...withProbe(task, candidate, each),
    repoId: each.repoId,
  }));
  if (isLastPart) checkStars(task, noted({ ...build, cost: { ...build.cost, bigQueryBytes: bytes } }, note), at);
};

const archive = { ...buildService<'map-archive'>('map-archive', 1, takeScan), split };

const dryRun = buildService('map-dry-run', 4, ({ request, answer, at }, build, task) => {
  if (answer.failure !== null) return fail(task, build, at, `BigQuery's dry run failed: ${answer.failure}`);
  const { dailyBytes } = settingsOf(task, build.org).map;
  const left = dailyBytes - billedOn(task, build.org, at);
  const refusal = capRefusal(answer.value, left, dailyBytes);
  if (refusal) return fail(task, build, at, `${refusal}; no query was run`);
  // It counts in full until it is known to have cost less, so a query that is cut short is never taken for free.
  const maxBytes = Math.min(left, withHeadroom(answer.value));
  bill(task, build.org, at, maxBytes);
  task.call(bigQuery, { ...request, estimatedBytes: answer.value, maxBytes, billedAt: at });
});

const bigQuery = {
  ...buildService('map-bigquery', 4, (answered, build, task) => {
    const { request, answer, isLastPart } = answered;
    if (answer.value && isLastPart) bill(task, build.org, request.billedAt, answer.value.bytes - request.maxBytes);
    takeScan(answered, build, task);
  }),
  split,
};

const stars = buildService('map-stars', GITHUB_CALLS, ({ answer, at }, build, task) => {
  pile.update(task, build.id, answer, (candidate, { value }) => ({ ...candidate, starsGained: value }));
  if (callsOpen(task, build.id) === 0) askRest(task, build, at);
});

const events = buildService('map-events', GITHUB_CALLS, ({ answer, at }, before, task) => {
  pile.update(task, before.id, answer, (candidate, { value }) =>
    value ? withProbe(task, candidate, value) : candidate,
  );
  const failure = answer.find((each) => each.failure)?.failure ?? null;
  const build = noted(before, failure && `some candidates could not be measured by REST: ${failure}`);
  finishIfAnswered(task, { ...build, done: build.done + answer.length }, at);
});

/** Drops what is not worth measuring, and measures the rest: in one scan, and then by REST where that leaves doubt. */
export const probe = defineStage({
  name: 'probe',
  inputs: [
    controlInput(onCancel({ stopsCalls: true })),
    ...killListInputs,
    ...receiving(candidates, 'prefilter', start),
  ],
  outputs: [builds, probed, mapPeople, mapVerdicts],
  stores: [...laneStores, ...killListStores, billed],
  services: [archive, dryRun, bigQuery, stars, events],
});

function start(handed: Build, task: Task): void {
  const { org, id, brief, updatedAt: at } = handed;
  const policy = policyOf(task, org);
  const survivors = pile.all(task, id).filter((candidate) => {
    const block = blockOn(task, org, candidate.repo, at);
    const verdict = block
      ? stopped(candidate, 'killed', `KILLed on ${utcDate(block.at)}`)
      : prefilter(candidate, policy);
    if (verdict) task.emit(mapVerdicts, verdict);
    return !verdict;
  });
  pile.replace(task, id, survivors);
  const build = advance(task, handed, at, { step: 'probe', done: 0, total: survivors.length });

  const targets = targetsOf(survivors, (candidate) => candidate.probe === null);
  const request = { org, build: id, targets, ...policy.mapProbe };
  if (targets.length === 0 || brief.probe === 'rest') askRest(task, build, at);
  else if (brief.archive !== null) task.call(archive, { ...request, folder: brief.archive });
  else task.call(dryRun, { ...request, endsAt: build.requestedAt });
}

/** An archive can look sound as a whole, and still have missed one repo's stars. */
function checkStars(task: Task, before: Build, at: number): void {
  const build = advance(task, before, at);
  const all = pile.all(task, build.id);
  const policy = policyOf(task, build.org);
  const targets = targetsOf(all, (candidate) => build.brief.hasToken && mayLackStars(candidate, policy));
  const window = all[targets[0]?.index ?? -1]?.probe?.coverage;
  if (!window) askRest(task, build, at);
  else
    for (const some of inChunks(targets, REPOS_A_CALL))
      task.call(stars, { org: build.org, build: build.id, targets: some, from: window.from, to: window.to });
}

function askRest(task: Task, build: Build, at: number): void {
  const policy = policyOf(task, build.org);
  const isInDoubt = (candidate: Candidate) => build.brief.hasToken && doubtAbout(candidate, policy) !== null;
  const targets = targetsOf(pile.all(task, build.id), isInDoubt);
  for (const some of inChunks(targets, REPOS_A_CALL))
    task.call(events, { org: build.org, build: build.id, targets: some, ...policy.mapProbe });
  finishIfAnswered(task, { ...build, done: build.total - targets.length }, at);
}

function finishIfAnswered(task: Task, build: Build, at: number): void {
  advance(task, build, at);
  if (callsOpen(task, build.id) === 0) handOn(task, build, at, probed, 'rank', pile.all(task, build.id));
}

function targetsOf(all: Candidate[], isWanted: (candidate: Candidate) => boolean): Target[] {
  return all.flatMap((candidate, index) =>
    isWanted(candidate) ? { index, repo: candidate.repo, repoId: candidate.repoId } : [],
  );
}

function withProbe(task: Task, candidate: Candidate, { probe, people }: Measured): Candidate {
  const { org, build, repo } = candidate;
  if (people.length > 0) task.emit(mapPeople, { org, build, repo, kind: probe.kind, people });
  return { ...candidate, probe };
}

function split(answer: Attempted<Scanned>): Attempted<Scanned>[] {
  if (!answer.value) return [answer];
  const parts: Scanned['found'][] = [[]];
  let weight = 0;
  for (const each of answer.value.found) {
    if (weight > PEOPLE_A_PART) {
      parts.push([]);
      weight = 0;
    }
    parts.at(-1)?.push(each);
    // A repo's figures take as much room as a few people.
    weight += each.people.length + 5;
  }
  return parts.map((found) => ({ value: { ...answer.value, found }, failure: null }));
}

function billedOn(task: Task, org: string, at: number): number {
  const row = task.get(billed, org);
  return row && row.day >= utcDate(at) ? row.bytes : 0;
}

function bill(task: Task, org: string, at: number, bytes: number): void {
  task.set(billed, org, { day: utcDate(at), bytes: billedOn(task, org, at) + bytes });
}
