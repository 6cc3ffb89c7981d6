import { type Block, blockOn, hasKills, matchOf } from '../../board/kill-list.js';
import { killBlocking } from '../../board/subjects.js';
import type { Drop, Gate, TriageGate } from '../gate.js';

export const KILL_LIST = 'kill-list';

export function killDrop(block: Block | null): Drop | null {
  return block && { reason: 'the board killed it', matched: matchOf(block), until: block.until };
}

/** At ingest, so that a blocked signal leaves no trace in the other gates, and passes them after an UNDO. */
export const earlyKillList: Gate = {
  name: KILL_LIST,
  judge(arrival, task) {
    const { org, at } = arrival.signal;
    if (!hasKills(task, org)) return null;
    const { subject, repo } = arrival.identity;
    return killDrop(blockOn(task, org, subject, at) ?? blockOn(task, org, repo, at));
  },
};

/** At triage, which knows merged subjects and has the last word. */
export const killList: TriageGate = {
  name: KILL_LIST,
  judge: ({ signal, identity }, task, subject) => killDrop(killBlocking(task, subject, identity.repo, signal.at)),
};
