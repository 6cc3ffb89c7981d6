import { bySource } from '../../topology/topics.js';
import { policyOf } from '../control/in-force.js';
import { Order } from '../control/orders.js';
import type { MappedSource } from '../events/mapped-source.js';
import type { Task } from '../runtime/stage.js';
import { healthOf, saveHealth } from './health.js';
import { withAdjustment } from './ledger.js';

export type Curation = 'revive' | 'pin' | 'unpin' | 'remove';

/** What a user says about one source. */
export const curate = new Order<{ source: string; action: Curation }>('curate-source');

export const curateHandler = curate.handle(({ org, at, body: { source, action } }, task, position) => {
  if (!task.owns(bySource({ org, source }))) return;
  const health = healthOf(task, org, source);
  if (action === 'revive') {
    const ledger = withAdjustment(health.ledger, { type: 'revival', at, score: 1, position }, policyOf(task, org));
    saveHealth(task, { ...health, ledger, isRemoved: false });
  } else {
    saveHealth(task, action === 'remove' ? { ...health, isRemoved: true } : { ...health, isPinned: action === 'pin' });
  }
});

export function followMap({ org, source, isActive, nicheTags }: MappedSource, task: Task): void {
  saveHealth(task, { ...healthOf(task, org, source), isMapped: isActive, nicheTags });
}
