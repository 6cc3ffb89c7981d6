import { Config, settingsFrom } from '../../src/config/config.js';
import { DEFAULT_POLICY } from '../../src/control/in-force.js';
import { applyPolicy, configure, tick } from '../../src/control/orders.js';
import { readDecision, readScanEvent } from '../../src/events/intake/index.js';
import { Partitioner } from '../../src/runtime/partitioner.js';
import { State } from '../../src/runtime/state/state.js';
import { Processor } from '../../src/runtime/task/processor.js';
import { DAY_MS, HOUR_MS } from '../../src/runtime/time.js';
import { curate } from '../../src/sources/curation.js';
import { conditionOf, healthOf } from '../../src/sources/health.js';
import { sourceGates } from '../../src/sources/stage.js';
import { Policy } from '../../topology/policies.js';
import { control, cycleEnds, cycleReports, killDecisions, scanEvents, verdicts } from '../../topology/topics.js';
import { MemoryStore } from '../support/memory-store.js';

const START = Date.UTC(2026, 2, 1, 9);
export const SOURCE = 'acme/widget';
export const day = (days: number, hours = 0) => START + days * DAY_MS + hours * HOUR_MS;

/** The sources stage alone, stepped by hand. The end of a cycle comes straight back, as it would through triage. */
export async function sourcesBench(settings = undefined) {
  const org = 'default';
  const source = SOURCE;
  const emitted = [];
  const sink = {
    emit: (topic, event) => emitted.push({ topic, event }),
    count() {},
    fail(_item, error) {
      throw error;
    },
  };
  const task = new Processor(await State.open(sourceGates.stores, new MemoryStore()), sink, new Partitioner(1), 0);
  let offset = 0;
  async function send(topic, event) {
    const before = emitted.length;
    const input = sourceGates.inputs.find((each) => each.topic === topic);
    await task.process(input, [{ event, from: { topic: topic.name, partition: 0, offset: offset++ } }]);
    const made = emitted.slice(before);
    for (const each of made) if (each.topic === cycleEnds) await send(cycleReports, each.event);
    return made.filter((each) => each.topic === verdicts).map((each) => each.event);
  }
  const policy = settings ? Policy.parse(settings) : DEFAULT_POLICY;
  if (settings) await send(control, applyPolicy.event(null, START, policy));

  const scanEvent = (type, at, more = {}) => send(scanEvents, readScanEvent({ type, source, at, ...more }, at));
  const report = (type, at, cycle, relevance = null) => send(cycleReports, { org, source, cycle, at, type, relevance });
  return {
    send,
    report,
    scanEvent,
    of: (topic) => emitted.filter((each) => each.topic === topic).map(({ event }) => event),
    request: async (at, cycle = undefined) => (await scanEvent('scan-request', at, { cycle }))[0],
    score: (at, score) => scanEvent('source-score', at, { score }),
    decide: (at, decision, subject) => send(killDecisions, readDecision({ subject, decision, at }, at)),
    configure: (sources) => send(control, configure.event(org, START, settingsFrom(Config.parse({ sources })))),
    curate: (at, action) => send(control, curate.event(org, at, { source, action })),
    tick: (at) => send(control, tick.event(null, at, null)),
    /** A whole scan, which opens a card of each relevance. */
    async cycle(at, ...relevances) {
      const cycle = `c${at}`;
      if (relevances.length > 0) await report('started', at, cycle);
      for (const relevance of relevances) await report('opened', at, cycle, relevance);
      await scanEvent('scan-completed', at, { cycle });
    },
    health: () => healthOf(task, org, source),
    standing: (at = day(1000)) => conditionOf(healthOf(task, org, source), null, at, policy).standing,
  };
}
