import { UsageError } from '../runtime/errors.js';
import { FOREVER_MS, type Span } from '../runtime/time.js';
import { totalsBetween, totalsByOrg, totalsOf } from '../views/counts.js';
import { type Funnel, funnelOf } from './funnel.js';
import type { Session } from './session.js';

export async function stats({ view, org }: Session, { sinceMs, untilMs }: Span = {}): Promise<Funnel> {
  if ((sinceMs ?? 0) > (untilMs ?? FOREVER_MS)) throw new UsageError('the span ends before it starts');
  const store = await view.catchUp();
  const isAll = sinceMs === undefined && untilMs === undefined;
  return funnelOf(isAll ? totalsOf(store, org) : totalsBetween(store, org, sinceMs ?? 0, untilMs ?? FOREVER_MS));
}

export async function orgs({ view }: Session): Promise<string[]> {
  return totalsByOrg(await view.catchUp())
    .map(({ org }) => org)
    .sort();
}
