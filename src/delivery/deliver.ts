import { deliveryReports, killDecisions, outbound } from '../../topology/topics.js';
import { killListInputs, killListStores } from '../board/kill-list.js';
import { controlInput, controlStores, orgsWithSettings } from '../control/in-force.js';
import { configure, Order, tick } from '../control/orders.js';
import type { Outbound } from '../events/delivery.js';
import { defineStage } from '../runtime/define-stage.js';
import { preparedInput, type Task, type Want } from '../runtime/stage.js';
import { links, noteCardChange } from './issues.js';
import { deliveryCall, outletsOf, progress, startRound } from './rounds.js';
import { keyAt, parcelKey, parcels, place, places } from './waiting.js';

/** A round of every delivery, now. Without `sends` it only syncs decisions. */
export const deliverNow = new Order<{ sends: boolean }>('deliver');

const onTick = tick.handle(({ at }, task) => {
  for (const org of orgsWithSettings(task)) startRounds(task, org, at, null);
});
const onOrder = deliverNow.handle(({ org, at, body }, task) => startRounds(task, org, at, body));
/** A delivery that is off hears of no decisions, so what waited for it must not go out when it is turned on again. */
const onSettings = configure.handle(({ org }, task) => {
  const kept = outletsOf(task, org).map((outlet) => keyAt(outlet));
  for (const [key] of task.entries(places))
    if (key.startsWith(`${org}\n`) && !kept.some((prefix) => key.startsWith(prefix))) task.delete(places, key);
});

/** Cards are not sent as they come but in rounds, so that a daily limit can go to the best of them. */
export const deliver = defineStage({
  name: 'deliver',
  inputs: [controlInput(onTick, onOrder, onSettings), ...killListInputs, preparedInput(outbound, lookAhead, takeCard)],
  outputs: [killDecisions, deliveryReports],
  stores: [...controlStores, ...killListStores, parcels, places, links, progress],
  services: [deliveryCall],
});

function startRounds(task: Task, org: string, nowMs: number, asked: { sends: boolean } | null): void {
  if (task.owns(org)) for (const outlet of outletsOf(task, org)) startRound(task, outlet, nowMs, asked);
}

function lookAhead(event: Outbound, want: Want): Outbound {
  want(parcels, parcelKey(event.card.org, event.card.id));
  return event;
}

function takeCard({ card, isNew }: Outbound, task: Task): void {
  const key = parcelKey(card.org, card.id);
  const before = task.get(parcels, key);
  if (!before && !isNew) return;
  const outlets = outletsOf(task, card.org);
  // A card that reopens has its issue reopened, and gets no second one.
  const unlinked = outlets.filter((outlet) => !task.get(links, keyAt(outlet, card.id)));
  const owedTo = isNew ? unlinked.map(({ name }) => name) : (before?.owedTo ?? []);
  task.set(parcels, key, { card, owedTo });
  for (const outlet of outlets) {
    if (owedTo.includes(outlet.name)) place(task, outlet, card);
    if (before) noteCardChange(task, outlet, before.card, card);
  }
}
