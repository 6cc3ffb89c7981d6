import { expect, it } from 'vitest';
import { readSignal } from '../../src/events/intake/index.js';
import { Partitioner } from '../../src/runtime/partitioner.js';
import { Outbox } from '../../src/runtime/wire/outbox.js';
import { signals } from '../../topology/topics.js';
import { backfill } from '../support/backfill.js';
import { Dice } from '../support/dice.js';
import { expectExactlyOnce, outcomeOf } from './checks.js';
import { FAKES } from './fakes.js';
import { FAULTS, type Fault, World } from './world.js';

const SEEDS = import.meta.env.MODE === 'simulate' ? 200 : 6;

async function run(seed: number, partitions: number, faults: Fault[]) {
  const world = new World(seed, partitions, FAKES, faults);
  world.nowMs = Date.parse('2027-01-01');
  const outbox = new Outbox(world.wire, new Partitioner(partitions));
  const unpublished = backfill(120, seed);
  const dice = new Dice(seed);
  const publishSome = () => {
    for (const signal of unpublished.splice(0, 1 + dice.below(20)))
      outbox.add(signals, readSignal(signal, world.nowMs));
    world.log.commit(outbox.take(), null);
  };
  // The stages are at work while the file is still being published.
  while (unpublished.length > 0) {
    publishSome();
    await world.drain(() => dice.chance(0.02) && publishSome());
  }
  await expectExactlyOnce(world);
  const { cards, queue, verdicts, totals } = outcomeOf(world);
  return { cards, queue, verdicts, totals };
}

it.each(Array.from({ length: SEEDS }, (_, seed) => seed))(
  'seed %i backfills on several partitions as on one',
  async (seed) => {
    expect(await run(seed, 2 + (seed % 3), Object.keys(FAULTS) as Fault[])).toEqual(await run(seed, 1, []));
  },
);
