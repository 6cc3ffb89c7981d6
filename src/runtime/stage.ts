import type { TopicSpec } from './log.js';
import type { Position } from './schema/fields.js';
import type { Segment, Store, Table, Timeline } from './state/stores.js';
import type { Expiry } from './state/timeline-cache.js';
import type { Topic } from './topic.js';

/**
 * All that a step may touch. A step is pure and synchronous. It may be cut short at any read, undone and run again, so
 * it must not catch what these methods throw, nor change anything except through them.
 */
export interface Task {
  get<Row>(table: Table<Row>, key: string): Row | undefined;
  /** Loads many rows at once, where getting them one by one would run the step again for each. */
  need(table: Table, keys: string[]): void;
  /** Every row of a resident table, by key. */
  entries<Row>(table: Table<Row>): [key: string, row: Row][];
  set<Row>(table: Table<Row>, key: string, row: NoInfer<Row>): void;
  delete(table: Table, key: string): void;

  /** The segment with that number, if it has entries. */
  segment<Entry, Index extends Segment<Entry>>(
    timeline: Timeline<Entry, Index>,
    scope: string,
    number: number,
  ): Index | undefined;
  /** Takes effect when the step ends. */
  append<Entry>(timeline: Timeline<Entry>, scope: string, at: number, entry: NoInfer<Entry>): void;
  /** Takes effect when the step ends. */
  expire(timeline: Timeline, expiry: Expiry): void;

  emit<Event>(topic: Topic<Event>, event: NoInfer<Event>): void;
  /** Adds to a named total, in the hour of `at`. */
  count(org: string, name: string, at: number, amount?: number): void;
  /** Has the runtime make an outside call once this step is committed. Its answer comes back as an input. */
  call<Request>(service: Service<Request, unknown>, request: NoInfer<Request>): void;
  /** Whether events with this route come to this task. Broadcasts come to every task. */
  owns(route: string): boolean;
}

/** Notes a row that a coming step will read. */
export type Want = (table: Table, key: string) => void;

export interface Input<Event = unknown, Prepared = unknown> {
  topic: Topic<Event>;
  /** Work that needs no state, done ahead for many events so that their rows load together. Results cannot depend on it. */
  prepare?(event: Event, want: Want): Prepared;
  step(event: Prepared, task: Task, from: Position): void;
  /** Runs in place of a step that threw, before its event is dead-lettered. */
  recover?(event: Prepared, task: Task): void;
  /** Inputs that are read to their end before an event of this one is processed. Broadcasts always are. */
  trails?: Topic[];
  /** For a broadcast: this stage is the one that dead-letters its bad records. */
  reportsBadRecords?: boolean;
  /** For a packed topic that every task of one stage writes to: its events are taken by time, not as they arrived. */
  merging?: Merging<Event>;
}

export interface Merging<Event = unknown> {
  /** The stage that writes the topic, and what it makes the events of. */
  stage: string;
  input: Topic;
  timeOf(event: Event): number;
}

/** A kind of outside call. Requests and answers are JSON. They are logged, so they hold no secrets. */
export interface Service<Request = unknown, Answer = unknown> {
  name: string;
  /** The most calls that one task has in flight. Others wait their turn. */
  concurrency: number;
  /** Cuts an answer that may be too large for one record into parts, which reach `step` in turn. */
  split?(answer: Answer): Answer[];
  step(answered: Answered<Request, Answer>, task: Task, from: Position): void;
}

export interface Answered<Request, Answer> {
  request: Request;
  answer: Answer;
  /** When the answer came. */
  at: number;
  isLastPart: boolean;
}

export interface StageDefinition {
  name: string;
  inputs: Input[];
  outputs: Topic[];
  stores: Store[];
  services?: Service[];
}

/** A definition with the private topics and stores that the runtime adds. */
export interface Stage extends Required<StageDefinition> {
  changelog: TopicSpec;
  /** Where its calls' answers go, if it makes any. */
  answers: Topic | null;
  /** For each input that outsiders write: where its misplaced events are forwarded. */
  reroutes: Map<Topic, Topic<Rerouted>>;
}

export interface Rerouted {
  from: Position;
  event: unknown;
}

type Extras = Pick<Input, 'trails' | 'reportsBadRecords'>;

export function input<Event>(
  topic: Topic<Event>,
  step: (event: Event, task: Task, from: Position) => void,
  extras: Extras = {},
): Input {
  return { topic, step, ...extras };
}

export function preparedInput<Event, Prepared>(
  topic: Topic<Event>,
  prepare: (event: Event, want: Want) => Prepared,
  step: (prepared: Prepared, task: Task, from: Position) => void,
  merging?: Merging<Event>,
): Input {
  return { topic, prepare, step, merging };
}
