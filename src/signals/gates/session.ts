import { HOUR_MS } from '../../runtime/time.js';
import { Passes, type TriageGate } from '../gate.js';
import { isCovered, reopens } from './adjudicated.js';

const name = 'session';
const memory = new Passes(
  name,
  'the same subject has just passed',
  ({ session }) => session.windowHours * HOUR_MS,
  true,
);

export const session: TriageGate = {
  name,
  memory,
  judge(arrival, task, subject) {
    if (!isCovered(arrival)) return null;
    const drop = memory.judge(arrival, task, subject.id, subject.id);
    return drop && reopens(arrival, task, subject) ? null : drop;
  },
  passOn(arrival, task, card) {
    if (isCovered(arrival)) memory.remember(arrival, task, card, card);
  },
};
