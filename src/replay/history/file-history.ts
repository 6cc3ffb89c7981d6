import { control, signals, TOPIC_OF } from '../../../topology/topics.js';
import type { Settings } from '../../config/config.js';
import { configure } from '../../control/orders.js';
import type { UserEvent } from '../../events/intake/index.js';
import type { Item } from '../../runtime/task/processor.js';
import type { Topic } from '../../runtime/topic.js';
import { Answers } from './answers.js';
import { GATED_STAGES, type History, type Move } from './history.js';
import { EVENTS_AT_A_TIME } from './recording.js';
import { Timetable } from './timetable.js';

const TASKS = GATED_STAGES.map((stage) => ({ stage, partition: 0 }));

/** One org's events, in the order given. With no timetable, each has all its effects before the next, as in `run`. */
export function fileHistory(org: string, settings: Settings, events: AsyncIterable<UserEvent[]>): History {
  const moves = () => movesOf(org, settings, events);
  return {
    org,
    partitions: 1,
    tasks: TASKS,
    timetable: new Timetable(),
    answers: new Answers(),
    mapVerdicts: [],
    scans: new Map(),
    moves,
  };
}

async function* movesOf(org: string, settings: Settings, events: AsyncIterable<UserEvent[]>): AsyncGenerator<Move> {
  let offset = 0;
  const itemOf = (topic: Topic, event: unknown) => ({
    event,
    from: { topic: topic.name, partition: 0, offset: offset++ },
  });
  yield* feeds(control, [itemOf(control, configure.event(org, 0, settings))]);

  let topic: Topic = signals;
  let items: Item[] = [];
  for await (const batch of events) {
    for (const { kind, event } of batch) {
      if (TOPIC_OF[kind] !== topic || kind !== 'signal' || items.length === EVENTS_AT_A_TIME) {
        yield* feeds(topic, items);
        [topic, items] = [TOPIC_OF[kind], []];
      }
      items.push(itemOf(topic, event));
    }
  }
  yield* feeds(topic, items);
}

function feeds(topic: Topic, items: Item[]): Move[] {
  const readers = TASKS.filter(({ stage }) => stage.inputs.some((input) => input.topic === topic));
  return items.length > 0 ? readers.map((task) => ({ ...task, topic, items })) : [];
}
