import { HOUR_MS } from '../../runtime/time.js';
import type { Arrival } from '../arrival.js';
import { Passes, type TriageGate } from '../gate.js';
import { reopens } from './adjudicated.js';

const name = 'source-hook';
const memory = new Passes(
  name,
  'this source sent the same hook or subject',
  ({ sourceHook }) => sourceHook.windowHours * HOUR_MS,
  true,
);

export const sourceHook: TriageGate = {
  name,
  memory,
  judge(arrival, task, subject) {
    const drop = memory.judge(arrival, task, keyOf(arrival, subject.id), subject.id);
    return drop && reopens(arrival, task, subject) ? null : drop;
  },
  passOn(arrival, task, card) {
    if (arrival.signal.campaignHook === null) memory.remember(arrival, task, keyOf(arrival, card), card);
  },
};

function keyOf({ signal: { source, campaignHook } }: Arrival, card: string): string {
  return campaignHook === null ? `${source}\nsubject\n${card}` : `${source}\nhook\n${campaignHook}`;
}
