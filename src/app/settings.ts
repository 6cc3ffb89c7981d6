import { control } from '../../topology/topics.js';
import { settingsFrom } from '../config/config.js';
import { configure } from '../control/orders.js';
import { inForceShelf } from '../views/shelves.js';
import { append } from './append.js';
import type { Session } from './session.js';

/** Logs this process's settings for its org, if it has a config and they have changed. Call it before running stages. */
export async function syncSettings(session: Session): Promise<void> {
  if (!session.hasConfig) return;
  const order = configure.event(session.org, session.now(), settingsFrom(session.config));
  const logged = inForceShelf.get(await session.view.catchUp([inForceShelf]), configure.type, session.org);
  if (logged?.body !== order.body) await append(session, control, [order]);
}
