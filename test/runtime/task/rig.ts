import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { z } from 'zod';
import { defineStage } from '../../../src/runtime/define-stage.js';
import { EmbeddedLog } from '../../../src/runtime/embedded/embedded-log.js';
import type { Environment, Performer } from '../../../src/runtime/environment.js';
import type { Lease, Write } from '../../../src/runtime/log.js';
import { Partitioner } from '../../../src/runtime/partitioner.js';
import { readTopic } from '../../../src/runtime/read-topic.js';
import { runStage } from '../../../src/runtime/run-stage.js';
import { record } from '../../../src/runtime/schema/fields.js';
import { input, type Stage, type StageDefinition, type Task } from '../../../src/runtime/stage.js';
import { StateFolder } from '../../../src/runtime/state/state-folder.js';
import { type Change, table } from '../../../src/runtime/state/stores.js';
import { Supervisor } from '../../../src/runtime/supervisor.js';
import { type Topic, topic } from '../../../src/runtime/topic.js';
import { Outbox } from '../../../src/runtime/wire/outbox.js';
import { Wire } from '../../../src/runtime/wire/wire.js';
import { scratch } from '../../support/sluice.js';

export const Note = record('Note', 'A made-up event.', { text: z.string() });
export const notesIn = topic('in', Note);
export const notesOut = topic('out', Note, { isPacked: true });
export const totals = table<number>('totals');

/** Says how often it has met each text: `a1`, `b1`, `a2`. Any loss or repeat shows in what it writes. */
export function tally({ text }: { text: string }, task: Task): void {
  const total = (task.get(totals, text) ?? 0) + 1;
  task.set(totals, text, total);
  task.emit(notesOut, { text: `${text}${total}` });
}

export function stageOf(parts: Partial<StageDefinition> = {}): Stage {
  return defineStage({
    name: 'stage',
    inputs: [input(notesIn, tally)],
    outputs: [notesOut],
    stores: [totals],
    ...parts,
  });
}

/** Each stands in for one step, and is given the real one. */
interface Hooks {
  commit?(real: () => Promise<number[]>, writes: Write[]): Promise<number[]>;
  write?(real: () => Promise<void>, changes: Change[]): Promise<void>;
}

/** One stage on a real embedded log and real RocksDB. */
export function rig(stage = stageOf(), performers: Record<string, Performer> = {}, stateFolder = scratch()) {
  const log = new EmbeddedLog(scratch());
  const wire = new Wire();
  const hooks: Hooks = {};
  const seen = { messages: [] as string[], restored: 0, loads: 0 };
  const note = (fields: Record<string, unknown>, message: string) => seen.messages.push(`${message}: ${fields.cause}`);

  const claim = log.claim.bind(log);
  log.claim = async function* (...args) {
    for await (const lease of claim(...args)) {
      const commit: Lease['commit'] = (writes, settled) => {
        const real = () => lease.commit(writes, settled);
        return hooks.commit && writes.length > 0 ? hooks.commit(real, writes) : real();
      };
      yield { ...lease, commit };
    }
  };
  const homes = new StateFolder(stateFolder);
  const enter = homes.enter.bind(homes);
  homes.enter = async (...args) => {
    const home = await enter(...args);
    async function open() {
      const store = await home.open();
      const [get, write] = [store.get.bind(store), store.write.bind(store)];
      store.write = (changes) => (hooks.write ? hooks.write(() => write(changes), changes) : write(changes));
      store.get = (keys) => {
        if (!keys[0]?.startsWith('!')) seen.loads++;
        return get(keys);
      };
      return store;
    }
    return { ...home, open };
  };
  const environment: Environment = {
    ...{ log, logId: 'log', wire, homes, performers, now: () => 0, logger: { info: note, warn: note } },
    observe(observation) {
      if (observation.type === 'restoring') seen.restored = observation.done;
    },
  };

  const started: Supervisor[] = [];
  function start() {
    seen.restored = 0;
    const supervisor = new Supervisor(log, (each, options) => runStage(each, environment, options));
    started.push(supervisor);
    supervisor.start(stage, false);
    return { drain: () => supervisor.drain([stage]), stop: () => supervisor.stop() };
  }
  onTestFinished(async () => {
    for (const supervisor of started) await supervisor.stop();
    await log.close();
  });

  function append<Event>(to: Topic<Event>, events: Event[]) {
    const outbox = new Outbox(wire, new Partitioner(1));
    for (const event of events) outbox.add(to, event);
    return log.append(outbox.take());
  }
  const publish = (texts: Iterable<string>, to = notesIn) =>
    append(
      to,
      Array.from(texts, (text) => ({ text })),
    );

  async function read<Event>(from: Topic<Event>) {
    const events: Event[] = [];
    for await (const page of readTopic({ log, wire }, from)) events.push(...page.map(({ event }) => event));
    return events;
  }
  const output = async () => (await read(notesOut)).map(({ text }) => text);

  /** Publishes, and runs a new process until nothing is left. */
  async function run(texts: Iterable<string> = []) {
    await publish(texts);
    const { drain, stop } = start();
    await drain().finally(stop);
  }

  const storePath = join(stateFolder, `${stage.name}-0`);
  return { log, hooks, seen, stateFolder, storePath, start, append, publish, read, output, run };
}
