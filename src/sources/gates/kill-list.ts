import { blockOn, hasKills, matchOf } from '../../board/kill-list.js';
import { repoOf } from '../../identity/subject.js';
import type { SourceGate } from '../gate.js';

export const killList: SourceGate = {
  name: 'kill-list',
  judge({ health: { org, source }, at }, task) {
    const block = hasKills(task, org) ? blockOn(task, org, repoOf(source), at) : null;
    return block && { reason: 'the board killed its repo', matched: matchOf(block), until: block.until };
  },
};
