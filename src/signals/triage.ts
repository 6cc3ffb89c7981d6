import {
  admitted,
  analyzed,
  boardQueue,
  cards,
  cycleReports,
  fresh,
  killDecisions,
  kills,
  outbound,
  signals,
  verdicts,
} from '../../topology/topics.js';
import { carriedTitles } from '../board/carried-titles.js';
import { applyDecision, decisionStores } from '../board/decide.js';
import { lookalikeStores } from '../board/lookalikes.js';
import { homeOf, repoRows, subjectKey, subjectStores, subjects } from '../board/subjects.js';
import { controlInput, controlStores, forgetOnTick, policyOf } from '../control/in-force.js';
import type { Fresh } from '../events/cycle.js';
import { cardIdOf, type Identity, identify } from '../identity/subject.js';
import { defineStage } from '../runtime/define-stage.js';
import { input, preparedInput, type Task, type Want } from '../runtime/stage.js';
import { admissionStores, admit, analyzeBacklogHandler, finishAnalysis } from './admission.js';
import { Arrival } from './arrival.js';
import { memoriesOf } from './gate.js';
import { adjudicated } from './gates/adjudicated.js';
import { boardDedup } from './gates/board-dedup.js';
import { killList } from './gates/kill-list.js';
import { nearDuplicate } from './gates/near-duplicate.js';
import { seen } from './gates/seen.js';
import { session } from './gates/session.js';
import { sourceHook } from './gates/source-hook.js';
import { ingest } from './ingest.js';
import { readmitHandler } from './readmit.js';
import { sight } from './sighting.js';
import { recordDrop } from './verdicts.js';

/** In order. Duplicates cross sources, so these need all of an org's signals in one order. */
export const TRIAGE_GATES = [killList, nearDuplicate, sourceHook, session, adjudicated, seen, boardDedup];

const memories = memoriesOf(TRIAGE_GATES);

export const triage = defineStage({
  name: 'triage',
  inputs: [
    controlInput(forgetOnTick(memories), readmitHandler, analyzeBacklogHandler),
    input(killDecisions, applyDecision, { reportsBadRecords: true }),
    preparedInput(fresh, lookAhead, judge, { stage: ingest.name, input: signals, timeOf }),
    input(analyzed, finishAnalysis),
  ],
  outputs: [admitted, boardQueue, cards, cycleReports, kills, outbound, verdicts],
  stores: [
    ...controlStores,
    ...subjectStores,
    ...admissionStores,
    ...decisionStores,
    ...lookalikeStores,
    carriedTitles,
    ...memories.map(({ timeline }) => timeline),
  ],
});

function timeOf({ mark, passed }: Fresh): number {
  return passed?.signal.at ?? mark?.at ?? 0;
}

interface Prepared extends Pick<Fresh, 'mark' | 'passed'> {
  identity: Identity | null;
  id: string;
}

function lookAhead({ org, mark, passed }: Fresh, want: Want): Prepared {
  if (!passed) return { mark, passed, identity: null, id: '' };
  const identity = identify(passed.signal);
  const id = cardIdOf(org, identity.subject);
  want(subjects, subjectKey(org, id));
  if (identity.repo !== null && identity.repo !== identity.subject) {
    for (const { table, key } of repoRows(org, identity.repo)) want(table, key);
  }
  return { mark, passed, identity, id };
}

function judge({ mark, passed, identity, id }: Prepared, task: Task): void {
  if (mark) task.emit(cycleReports, mark);
  if (!passed || !identity) return;
  const { signal, position } = passed;
  const arrival = new Arrival(signal, position, policyOf(task, signal.org), identity);
  const subject = homeOf(task, signal.org, identity.subject, id);
  for (const gate of TRIAGE_GATES) {
    const drop = gate.judge(arrival, task, subject);
    if (drop) {
      if (drop.merges && drop.card) {
        for (const passed of TRIAGE_GATES.slice(0, TRIAGE_GATES.indexOf(gate)))
          passed.passOn?.(arrival, task, drop.card);
      }
      recordDrop(task, arrival, gate.name, drop, sight(task, arrival, subject, drop));
      return;
    }
  }
  admit(task, arrival, subject, null);
}
