import { HOUR_MS } from '../../runtime/time.js';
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
    const { source, campaignHook } = arrival.signal;
    const key = campaignHook === null ? `${source}\nsubject\n${subject.id}` : `${source}\nhook\n${campaignHook}`;
    const drop = memory.judge(arrival, task, key, subject.id);
    return drop && reopens(arrival, task, subject) ? null : drop;
  },
};
