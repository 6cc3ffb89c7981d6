import { expect, it } from 'vitest';
import { expectExactlyOnce, outcomeOf } from './checks.js';
import { FAKES } from './fakes.js';
import { play } from './story.js';
import { FAULTS, type Fault, World } from './world.js';

// `npm run simulate` runs 1,000 seeds. To repeat one: npm run simulate -- -t 'seed 123 '
const SEEDS = import.meta.env.MODE === 'simulate' ? 1000 : 3;
const STORIES = 20;
const ALL_FAULTS = Object.keys(FAULTS) as Fault[];

async function run(seed: number, faults: Fault[], isRacy = false) {
  const world = new World(seed, faults.length > 0 ? 1 + (seed % 3) : 1, FAKES, faults);
  await play(world, seed % STORIES, isRacy);
  return world;
}

const unbroken: ReturnType<typeof outcomeOf>[] = [];
const seeds = Array.from({ length: SEEDS }, (_, seed) => seed);

it.each(seeds)('seed %i ends as the unbroken run does', async (seed) => {
  unbroken[seed % STORIES] ??= outcomeOf(await run(seed, []));
  const broken = await run(seed, ALL_FAULTS);
  await expectExactlyOnce(broken);
  expect(outcomeOf(broken)).toEqual(unbroken[seed % STORIES]);
});

it.each(seeds.filter((seed) => seed % 5 === 1))('seed %i is exactly once when all its events race', async (seed) => {
  await expectExactlyOnce(await run(seed, ALL_FAULTS, true));
});

it('meets every fault and calls every fake, in the same way for the same seed', async () => {
  const [first, second] = [await run(2, ALL_FAULTS), await run(2, ALL_FAULTS)];
  const traceOf = ({ log }: World) => log.history.map(({ topic, offset, writer }) => `${topic} ${offset} ${writer}`);
  expect(traceOf(second)).toEqual(traceOf(first));
  expect([...first.struck.keys()].sort()).toEqual([...ALL_FAULTS].sort());
  const services = new Set([...first.calls.values()].map(({ service }) => service));
  expect(services).toEqual(new Set(Object.keys(FAKES)));
  for (const list of Object.values(outcomeOf(first))) expect(Object.keys(list)).not.toEqual([]);
});
