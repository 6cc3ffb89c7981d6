import { configure } from '../../src/control/orders.js';
import { readEvent } from '../../src/events/intake/index.js';
import { Partitioner } from '../../src/runtime/partitioner.js';
import { State } from '../../src/runtime/state/state.js';
import { Processor } from '../../src/runtime/task/processor.js';
import { ingest } from '../../src/signals/ingest.js';
import { readmit } from '../../src/signals/readmit.js';
import { triage } from '../../src/signals/triage.js';
import { MemoryStore } from './memory-store.js';

const NOW_MS = Date.parse('2026-12-01T00:00:00Z');

/** The real ingest and triage steps over lists in memory: thousands of histories a second, with no log or clock. */
export class Pipeline {
  private readonly topics = new Map();
  private readonly tasks = [ingest, triage].map((stage) => ({
    stage,
    store: new MemoryStore(),
    state: null,
    read: new Map(),
  }));

  /** Every event of a topic so far. */
  events(topic: string) {
    if (!this.topics.has(topic)) this.topics.set(topic, []);
    return this.topics.get(topic);
  }

  /** The latest version of each card. */
  cards() {
    return [...new Map(this.events('cards').map((card) => [card.id, card])).values()];
  }

  /** Events as users write them, of one topic, processed as one batch. */
  async send(...rows: object[]) {
    for (const { kind, event } of rows.map((row) => readEvent(row, NOW_MS, 'default')))
      this.events(kind === 'signal' ? 'signals' : 'kill-decisions').push(event);
    await this.drain();
  }

  async append(topic: string, event: object) {
    this.events(topic).push(event);
    await this.drain();
  }

  /** From now on, the org's cards wait in `admitted` until they are answered in `analyzed`. */
  turnOnLlm(org: string) {
    return this.append('control', configure.event(org, 0, { analysis: {} }));
  }

  readmit(offset: number, at: number) {
    const signal = this.events('signals')[offset];
    const judged = this.events('verdicts').filter(({ org, kind }) => org === signal.org && kind === 'signal');
    const { subject, position } = judged.find((verdict) => verdict.position.offset === offset);
    const listed = judged.filter((verdict) => verdict.subject === subject && verdict.card);
    const listings = listed.map(({ card, source }) => ({ card, sources: [source] }));
    return this.append('control', readmit.event(signal.org, at, { signal, position, listings }));
  }

  /** Stores all state and forgets what is in memory. */
  async restart() {
    for (const task of this.tasks) {
      await task.store.write(task.state?.seal() ?? []);
      task.state = null;
    }
  }

  private readonly sink = {
    emit: (topic, event) => this.events(topic.name).push(event),
    count: (org, name, at, amount) => this.events('counts').push({ org, name, at, amount }),
    fail(_item, error) {
      throw error;
    },
  };

  private async drain() {
    for (const task of [...this.tasks, this.tasks[0]]) {
      task.state ??= await State.open(task.stage.stores, task.store);
      for (const input of task.stage.inputs) {
        const topic = input.topic.name;
        const first = task.read.get(topic) ?? 0;
        const items = this.events(topic)
          .slice(first)
          .map((event, index) => ({ event, from: { topic, partition: 0, offset: first + index } }));
        if (items.length === 0) continue;
        task.read.set(topic, first + items.length);
        await new Processor(task.state, this.sink, new Partitioner(1), 0).process(input, items);
      }
    }
  }
}
