import { Config, settingsFrom } from '../../src/config/config.js';
import { configure, tick } from '../../src/control/orders.js';
import { deliverNow } from '../../src/delivery/deliver.js';
import type { Brief } from '../../src/events/build.js';
import { readDecision, readScanEvent, readSignal } from '../../src/events/intake/index.js';
import { Partitioner } from '../../src/runtime/partitioner.js';
import { DAY_MS, HOUR_MS } from '../../src/runtime/time.js';
import type { Topic } from '../../src/runtime/topic.js';
import { Outbox } from '../../src/runtime/wire/outbox.js';
import { buildRequests, control, killDecisions, scanEvents, signals } from '../../topology/topics.js';
import { Dice } from '../support/dice.js';
import type { World } from './world.js';

const START_MS = Date.parse('2026-03-01T09:00:00Z');
/** Past the 24-hour windows, the 7-day ones, and the point at which gates forget. */
const DAYS = [0, 0.1, 9, 120];
const BUILD_DAY = 9;
const ORGS = ['north', 'south'];
const PUSHERS = ['blog', 'forum', 'stray'];
const THINGS = ['anchor', 'beacon', 'cobalt', 'dynamo', 'ember', 'fathom', 'garnet', 'harbour', 'indigo', 'juniper'];

const CONFIG = Config.parse({
  icp: 'Makers of made-up tools',
  llm: { model: 'fake', signalsPerCall: 3, callsInFlight: 2 },
  sources: ['east', 'west'].map((name) => ({ name, kind: 'feed', url: `https://${name}.example/feed` })),
  map: { bigquery: { project: 'fake' } },
  deliveries: [{ type: 'webhook' }, { type: 'paperclip', companyId: 'acme', dailyLimit: 1000 }],
});

const MODELS = { model: 'fake', fallback: null };
const BRIEF: Brief = {
  ...{ product: 'A made-up tool', site: 'https://tool.example', icp: 'Makers of made-up tools', guidance: null },
  ...{ ownOwners: [], exclusions: [], queries: [], owners: [], rollups: [], resultsPerQuery: 2 },
  ...{ probe: 'bigquery', archive: null, hasToken: true, basedOn: null, isTrial: false },
  ...{ planModels: MODELS, rankModels: MODELS },
};

/**
 * Plays a made-up history. The tasks race freely within each act, which names a thing at most once, so every order of
 * events must come to the same end. With `isRacy` the acts of a day overlap too, and the end depends on the order.
 */
export async function play(world: World, seed: number, isRacy: boolean): Promise<void> {
  const dice = new Dice(seed);
  const { log, wire } = world;
  const publish = <Event>(topic: Topic<Event>, events: Event[], shift = 0) => {
    const outbox = new Outbox(wire, new Partitioner(log.partitions));
    for (const event of events) outbox.add(topic, event);
    const writes = outbox.take().map((write) => ({ ...write, partition: (write.partition + shift) % log.partitions }));
    log.commit(writes, null);
  };
  const endAct = () => (isRacy ? null : world.drain());

  publish(
    control,
    ORGS.map((org) => configure.event(org, START_MS, settingsFrom(CONFIG))),
  );
  for (const day of DAYS) {
    const at = START_MS + day * DAY_MS;
    world.nowMs = at;
    for (const org of ORGS) {
      for (const thing of THINGS.filter(() => dice.chance(0.5))) {
        const source = dice.pick(PUSHERS);
        const url = dice.pick([`https://github.com/acme/${thing}`, `https://${source}.example/${thing}`]);
        const title = `${thing}db ${thing}ware ${thing}kit launches`;
        const signal = readSignal({ org, source, url, title, cycle: `day ${day}` }, at);
        // One producer does not hash keys as Sluice does.
        publish(signals, dice.chance(0.3) ? [signal, signal] : [signal], source === 'stray' ? 1 : 0);
      }
    }
    log.commit([{ topic: signals.name, partition: 0, records: [{ key: null, value: Buffer.from('{') }] }], null);
    await endAct();

    for (const org of ORGS) {
      const decision = dice.pick(['KILL', 'KILL', 'DISMISS', 'BUILD', 'UNDO']);
      publish(killDecisions, [readDecision({ org, subject: `acme/${dice.pick(THINGS)}`, decision }, at + 1)]);
      for (const source of PUSHERS) {
        const types = ['scan-completed', 'scan-request'];
        publish(
          scanEvents,
          types.map((type) => readScanEvent({ type, org, source, cycle: `day ${day}` }, at + 2)),
        );
      }
    }
    await endAct();

    if (day === BUILD_DAY) {
      publish(buildRequests, [
        { org: dice.pick(ORGS), build: 'b1', at, given: [], ownHits: [], brief: BRIEF, plan: null },
      ]);
      await endAct();
    }

    world.nowMs = at + HOUR_MS;
    publish(control, [tick.event(null, world.nowMs, null)]);
    await endAct();
    publish(
      control,
      ORGS.map((org) => deliverNow.event(org, world.nowMs, { sends: true })),
    );
    await world.drain();
  }
}
