import { Position, record } from './schema/fields.js';
import type { Input, Rerouted, Stage, StageDefinition } from './stage.js';
import { deadLetters, receipts } from './system-topics.js';
import { answersInput, callStores } from './task/pending-calls.js';
import { type Topic, topic } from './topic.js';

export function defineStage({ name, inputs, outputs, stores, services = [] }: StageDefinition): Stage {
  const reroutes = new Map<Topic, Topic<Rerouted>>();
  const rerouted = inputs
    .filter(({ topic }) => topic.intake && topic.route)
    .map((original) => {
      const forwarded = reroutedInput(name, original);
      reroutes.set(original.topic, forwarded.topic);
      return forwarded;
    });
  const answers = services.length > 0 ? answersInput(name, services) : null;
  const withReroutes = (topics: Topic[] = []) => topics.flatMap((each) => [each, reroutes.get(each) ?? []].flat());
  const allStores = answers ? [...stores, ...callStores] : stores;
  const twin = allStores.find((store) => allStores.some((other) => other !== store && other.name === store.name));
  if (twin) throw new Error(`the stage ${name} has two stores named ${twin.name}`);
  return {
    name,
    inputs: [...inputs, ...rerouted, ...(answers ? [answers] : [])].map((each) => ({
      ...each,
      trails: withReroutes(each.trails),
    })),
    outputs: [...outputs, ...reroutes.values(), deadLetters, receipts],
    stores: allStores,
    services,
    changelog: { name: `${name}-changelog`, isBroadcast: false, isCompacted: true },
    answers: answers?.topic ?? null,
    reroutes,
  };
}

/** The same step, for events that another task forwarded. They keep their first position. */
function reroutedInput(stage: string, original: Input): Input<Rerouted, Rerouted> {
  const { definition, route, name } = original.topic;
  const Forwarded = record(
    `Rerouted${definition.meta()?.title}`,
    'An event that a producer put in the wrong partition.',
    {
      from: Position,
      event: definition,
    },
  );
  return {
    topic: topic<Rerouted>(`${stage}-rerouted-${name}`, Forwarded, {
      isPacked: true,
      route: ({ event }) => route?.(event) ?? '',
    }),
    prepare: ({ from, event }, want) => ({ from, event: original.prepare ? original.prepare(event, want) : event }),
    step: ({ from, event }, task) => original.step(event, task, from),
    trails: original.trails,
  };
}
