import { dirname } from 'node:path';
import { HISTORY } from '../../topology/retention.js';
import { STAGES, TOPIC_SPECS } from '../../topology/stages.js';
import { control } from '../../topology/topics.js';
import { retain } from '../control/orders.js';
import { messageOf, UsageError } from '../runtime/errors.js';
import { settledCursors } from '../runtime/lag.js';
import type { UpkeepOptions } from '../runtime/log.js';
import { removeUnusedState } from '../runtime/state/unused-state.js';
import { DAY_MS, MINUTE_MS } from '../runtime/time.js';
import { pause } from '../runtime/waiting.js';
import { inForceShelf } from '../views/shelves.js';
import { append } from './append.js';
import type { Session } from './session.js';

export interface Retention {
  /** How long history is kept after the log took it. Null is forever. */
  days: number | null;
}

const UPKEEP_MS = 5 * MINUTE_MS;

export async function retention({ view }: Session): Promise<Retention> {
  const order = inForceShelf.get(await view.catchUp([inForceShelf]), retain.type, '');
  return order ? JSON.parse(order.body) : { days: null };
}

export async function setRetention(session: Session, { days }: Retention): Promise<Retention> {
  if (days !== null && !(Number.isSafeInteger(days) && days >= 1))
    throw new UsageError('retention must be a whole number of days, from 1 up, or forever');
  if (session.isOrgNamed) throw new UsageError('retention is for the whole log, not one org: leave out --org');
  await append(session, control, [retain.event(null, session.now(), { days })]);
  await deleteOldHistory(session);
  return { days };
}

/** Frees whatever space is due to be freed. No result depends on it, so a failure is only a warning. */
export async function upkeep(session: Session, options: UpkeepOptions): Promise<void> {
  const { log, view, logger } = session;
  const chores = [
    () => removeUnusedState(dirname(view.folder), view.path),
    () => deleteOldHistory(session),
    () => log.upkeep?.(TOPIC_SPECS, options),
  ];
  for (const chore of chores) {
    try {
      await chore();
    } catch (error) {
      if (options.stop?.aborted) return;
      logger.warn({ cause: messageOf(error) }, 'upkeep failed, and will be tried again');
    }
  }
}

export async function keepUp(session: Session, stop: AbortSignal): Promise<void> {
  for (await pause(UPKEEP_MS, stop); !stop.aborted; await pause(UPKEEP_MS, stop)) await upkeep(session, { stop });
}

async function deleteOldHistory(session: Session): Promise<void> {
  const { days } = await retention(session);
  if (days === null) return;
  const beforeMs = session.now() - days * DAY_MS;
  await session.log.trim(await settledCursors(session.log, STAGES, HISTORY), beforeMs);
  // The view has its own copy of every verdict that it has met.
  session.view.discardIfOlder(beforeMs);
}
