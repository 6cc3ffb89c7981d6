import { boardQueue, outbound } from '../../topology/topics.js';
import { settingsOf } from '../control/in-force.js';
import type { Card } from '../events/card.js';
import type { Task } from '../runtime/stage.js';

export function putOnBoard(task: Task, card: Card): void {
  task.emit(boardQueue, card);
  tellDeliveries(task, card, true);
}

/** Only while the org has some: so they cost others nothing, and a new one never sees the board as it was before. */
export function tellDeliveries(task: Task, card: Card, isNew: boolean): void {
  if (settingsOf(task, card.org).deliveries.length > 0) task.emit(outbound, { card, isNew });
}
