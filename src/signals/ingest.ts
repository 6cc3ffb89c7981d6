import { cycleEnds, fresh, signals, verdicts } from '../../topology/topics.js';
import { killListInputs, killListStores } from '../board/kill-list.js';
import { controlInput, controlStores, forgetOnTick, policyOf } from '../control/in-force.js';
import { cycleHourOf, cycleOf } from '../events/cycle.js';
import type { Signal } from '../events/signal.js';
import { defineStage } from '../runtime/define-stage.js';
import { joiner } from '../runtime/joiner.js';
import type { Position } from '../runtime/schema/fields.js';
import { input, type Task } from '../runtime/stage.js';
import { table } from '../runtime/state/stores.js';
import { Arrival } from './arrival.js';
import { memoriesOf } from './gate.js';
import { blocklist } from './gates/blocklist.js';
import { contentHash } from './gates/content-hash.js';
import { ingestDedup } from './gates/ingest-dedup.js';
import { earlyKillList } from './gates/kill-list.js';
import { recordIngestDrop, SIGNALS_IN } from './verdicts.js';

/** In order. These need only one source's history, so ingest can take the full volume in parallel. */
export const INGEST_GATES = [earlyKillList, blocklist, ingestDedup, contentHash];

const memories = memoriesOf(INGEST_GATES);
/** Each source's latest cycle, as `cycleHourOf` gives it. */
const cycles = table<string | number>('cycles', { isResident: true });
const cycleKey = joiner('\n');

export const ingest = defineStage({
  name: 'ingest',
  inputs: [
    controlInput(forgetOnTick(memories)),
    ...killListInputs,
    input(signals, judge),
    input(cycleEnds, (mark, task) => task.emit(fresh, { org: mark.org, passed: null, mark }), { trails: [signals] }),
  ],
  outputs: [fresh, verdicts],
  stores: [...controlStores, ...killListStores, cycles, ...memories.map(({ timeline }) => timeline)],
});

function judge(signal: Signal, task: Task, position: Position): void {
  const { org } = signal;
  const arrival = new Arrival(signal, position, policyOf(task, org));
  task.count(org, SIGNALS_IN, signal.at);
  markCycle(signal, task);
  for (const gate of INGEST_GATES) {
    const drop = gate.judge(arrival, task, undefined);
    if (drop) {
      recordIngestDrop(task, arrival, gate.name, drop);
      return;
    }
  }
  task.emit(fresh, { org, passed: { signal, position }, mark: null });
}

/** A cycle is judged even if every one of its signals is dropped here. */
function markCycle(signal: Signal, task: Task): void {
  const { org, source, at } = signal;
  const key = cycleKey(org, source);
  const cycle = cycleHourOf(signal);
  if (task.get(cycles, key) === cycle) return;
  task.set(cycles, key, cycle);
  task.emit(fresh, {
    org,
    passed: null,
    mark: { org, source, cycle: cycleOf(signal), at, type: 'started', relevance: null },
  });
}
