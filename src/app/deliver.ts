import { STAGES } from '../../topology/stages.js';
import { control } from '../../topology/topics.js';
import type { Delivery } from '../config/deliveries.js';
import { deliverNow, deliver as deliverStage } from '../delivery/deliver.js';
import { UsageError } from '../runtime/errors.js';
import type { Stage } from '../runtime/stage.js';
import { utcDate } from '../runtime/time.js';
import { deliveryShelf } from '../views/shelves.js';
import { append } from './append.js';
import type { Session } from './session.js';
import { syncSettings } from './settings.js';

export interface DeliveryStatus extends Delivery {
  sentToday: number;
  /** Cards held back by the daily limit or by a failure. */
  waiting: number;
  /** What went wrong in its latest round. */
  failure: string | null;
}

export async function deliver(session: Session): Promise<DeliveryStatus[]> {
  if (deliveriesOf(session).length === 0) throw new UsageError(`there are no deliveries in ${session.configPath}`);
  await syncSettings(session);
  await sendDeliveries(session);
  const store = await session.view.catchUp([deliveryShelf]);
  return deliveriesOf(session).map(({ name, type, minScore, dailyLimit }) => {
    const { at = 0, sent = 0, waiting = 0, failure = null } = deliveryShelf.get(store, session.org, name) ?? {};
    const sentToday = utcDate(at) === utcDate(session.now()) ? sent : 0;
    return { name, type, minScore, dailyLimit, sentToday, waiting, failure };
  });
}

/** For the start of a one-shot command, which has no ticks: what was decided in Paperclip is in force when it returns. */
export async function syncDecisions(session: Session, stages = STAGES): Promise<void> {
  if (deliveriesOf(session).some(({ type }) => type === 'paperclip')) await round(session, stages, false);
}

/** For the end of a one-shot command. It returns even if a receiver is down. */
export async function sendDeliveries(session: Session, stages = STAGES): Promise<void> {
  if (deliveriesOf(session).length > 0) await round(session, stages, true);
}

async function round(session: Session, stages: Stage[], sends: boolean): Promise<void> {
  if (!stages.includes(deliverStage)) return;
  // The order is a broadcast, and would overtake cards that are still on their way.
  await session.supervisor.drain(stages);
  await append(session, control, [deliverNow.event(session.org, session.now(), { sends })]);
  await session.supervisor.drain(stages);
}

function deliveriesOf({ hasConfig, config }: Session) {
  return (hasConfig && config.deliveries) || [];
}
