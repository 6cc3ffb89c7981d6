import { fresh, scanEvents, signals } from '../../../topology/topics.js';
import { Partitioner } from '../../runtime/partitioner.js';
import type { Stored } from '../../runtime/read-topic.js';
import type { Rerouted } from '../../runtime/stage.js';
import type { Item } from '../../runtime/task/processor.js';
import type { Topic } from '../../runtime/topic.js';
import type { Move, TaskName } from './history.js';
import type { Recording } from './recording.js';
import { INNER_TOPICS, type Timetable, type Written } from './timetable.js';

/*
 * Receipts give each task's own order, so a decision takes effect among signals where it really did. Between tasks, a
 * move goes by when the log took its input: that is after whatever produced the input, and never the event's own time.
 */

interface Scene {
  recording: Recording;
  org: string;
  timetable: Timetable;
}

interface Timed {
  move: Move;
  timeMs: number;
}

interface Player {
  moves: AsyncGenerator<Timed>;
  next: Timed | undefined;
  /** How far into `fresh` the signals that it has been fed will go. */
  passedTo: number;
}

/** Every move of these tasks, in one order, which depends on nothing but the log. */
export async function* movesIn(scene: Scene, tasks: TaskName[]): AsyncGenerator<Move> {
  const players: Player[] = [];
  for (const task of tasks) {
    const moves = movesOf(scene, task);
    players.push({ moves, next: (await moves.next()).value, passedTo: -1 });
  }
  const unread = scene.timetable.recordsOf(fresh, new Partitioner(scene.recording.partitions).of(scene.org)).values();
  let awaited = unread.next().value?.offset ?? Infinity;

  for (;;) {
    // Ingest waits while it is ahead of triage, or all that lay between them would pile up in memory.
    let first: Player | undefined;
    for (const player of players)
      if (player.next && player.passedTo <= awaited && player.next.timeMs < (first?.next?.timeMs ?? Infinity))
        first = player;
    if (!first?.next) {
      if (awaited === Infinity) return;
      // Triage has yet to catch up with ingest.
      awaited = Infinity;
      continue;
    }

    const { move } = first.next;
    if (move.topic === fresh) awaited = unread.next().value?.offset ?? Infinity;
    else if (move.topic === signals && 'items' in move)
      for (const { from } of move.items) first.passedTo = scene.timetable.passOf(from) ?? first.passedTo;
    yield move;
    first.next = (await first.moves.next()).value;
  }
}

async function* movesOf(scene: Scene, task: TaskName): AsyncGenerator<Timed> {
  const inputs = new Map(task.stage.inputs.map(({ topic }) => [topic.name, readerOf(scene, task, topic)]));
  let latestMs = 0;
  for await (const { range, turn } of scene.recording.rangesOf(task.stage.name, task.partition)) {
    for await (const { move, timeMs } of inputs.get(range.topic)?.(turn) ?? []) {
      // A scan request goes as early as its task allows, so that it comes before signals published along with it.
      if (move.topic !== scanEvents) latestMs = Math.max(latestMs, timeMs);
      yield { move, timeMs: latestMs };
    }
  }
}

type InputReader = (to: number) => Iterable<Timed> | AsyncIterable<Timed>;

function readerOf(scene: Scene, task: TaskName, topic: Topic): InputReader {
  return (INNER_TOPICS as Topic[]).includes(topic) ? deliveries(scene, task, topic) : feeds(scene, task, topic);
}

function deliveries({ timetable }: Scene, task: TaskName, topic: Topic): InputReader {
  const records = timetable.recordsOf(topic, task.partition);
  let read = 0;
  return function* (to) {
    while ((records[read]?.offset ?? to) < to) {
      const { offset, timestampMs } = records[read++] as Written;
      yield { move: { ...task, topic, to: offset + 1 }, timeMs: timestampMs };
    }
  };
}

/** An event in the wrong partition is fed where it was forwarded to, under its first topic and position. */
function feeds({ recording, org }: Scene, task: TaskName, topic: Topic): InputReader {
  const tape = recording.tape(topic, task.partition);
  const partitioner = new Partitioner(recording.partitions);
  const original = [...task.stage.reroutes].find(([, forwarded]) => forwarded === topic)?.[0];
  const route = recording.partitions > 1 && task.stage.reroutes.has(topic) ? topic.route : undefined;
  const itemOf = ({ event, partition, record }: Stored<unknown>): Item =>
    original ? (event as Rerouted) : { event, from: { topic: topic.name, partition, offset: record.offset } };
  const isFed = ({ event }: Item) =>
    ((event as { org: string | null }).org ?? org) === org &&
    (!route || partitioner.of(route(event)) === task.partition);

  return async function* (to) {
    for await (const stored of tape.eventsUpTo(to)) {
      const items = stored.map(itemOf).filter(isFed);
      const timeMs = stored.at(-1)?.record.timestampMs ?? 0;
      if (items.length > 0) yield { move: { ...task, topic: original ?? topic, items }, timeMs };
    }
  };
}
