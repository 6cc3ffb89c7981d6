import { DAY_MS } from '../../runtime/time.js';
import { type Activity, COUNTED, type Measured, measure } from '../../source-map/probe/measure.js';
import type { GitHub } from './client.js';
import { pathOf } from './repos.js';

/** GitHub keeps a repo's latest 300 events, for 30 days. */
const PAGES = 3;
const PAGE = 100;
const KEPT_DAYS = 30;

export async function probeByRest(
  github: GitHub,
  name: string,
  { windowDays, bots }: { windowDays: number; bots: string[] },
  nowMs: number,
): Promise<Measured> {
  // By id, because a new event pushes old ones onto the next page.
  const events = new Map<string, Activity>();
  let isCutOff = false;
  for (let page = 1; page <= PAGES; page++) {
    const { data, headers } = await github.request('GET /repos/{owner}/{repo}/events', {
      ...pathOf(name),
      per_page: PAGE,
      page,
    });
    for (const { id, type, actor, created_at } of data) {
      const lastAt = Date.parse(created_at ?? '');
      if (!actor?.login || Number.isNaN(lastAt)) continue;
      const counts = Object.entries(COUNTED).map(([count, types]) => [count, +types.includes(type ?? '')]);
      events.set(id, {
        ...Object.fromEntries(counts),
        actorId: actor.id ?? null,
        login: actor.login,
        events: 1,
        lastAt,
      });
    }
    isCutOff = page === PAGES && data.length > 0;
    // Pages can be short in the middle, where events have been hidden.
    if (data.length < PAGE && !headers.link?.includes('rel="next"')) break;
  }

  const windowMs = windowDays * DAY_MS;
  const inWindow = [...events.values()].filter(({ lastAt }) => lastAt > nowMs - windowMs);
  const oldest = Math.min(nowMs, ...inWindow.map(({ lastAt }) => lastAt));
  const from = isCutOff ? oldest : Math.min(oldest, nowMs - Math.min(windowMs, KEPT_DAYS * DAY_MS));
  const coverage = {
    from,
    to: nowMs,
    timeShare: (nowMs - from) / windowMs,
    pushShare: null,
    starShare: null,
    isCutOff,
  };
  return measure(inWindow, bots, 'rest', coverage);
}
