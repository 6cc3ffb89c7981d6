import type { Build } from '../../events/build.js';
import type { MapVerdict } from '../../events/candidate.js';
import type { Card } from '../../events/card.js';
import { DAY_MS, iso } from '../../runtime/time.js';
import { yieldScoresOf } from '../../source-map/scores.js';
import { cardsAt, rankCards } from '../../views/cards.js';
import { mappedShelf } from '../../views/map.js';
import type { ViewStore } from '../../views/view-store.js';

const RESCORE_AFTER_MS = 30 * DAY_MS;

export interface Rescore extends ReturnType<typeof yieldScoresOf> {
  until: string;
  cards: number;
  approved: number;
  sources: { repo: string; people: number; cards: number; approved: number }[];
}

/** The cards that a source's scans opened. */
export function cardsOpenedBy(store: ViewStore, org: string, source: string, seenSinceMs?: number): Card[] {
  return cardsAt(store, org, rankCards(store, org, { source, seenSinceMs })).filter((card) => card.source === source);
}

/** What a build's sources really yielded in the 30 days after it. One that was never on the map is left out. */
export function rescore(
  store: ViewStore,
  { org, updatedAt }: Build,
  verdicts: MapVerdict[],
  nowMs: number,
): Rescore | null {
  const untilMs = updatedAt + RESCORE_AFTER_MS;
  if (nowMs < untilMs) return null;
  const sources = verdicts
    .filter(({ decision, repo }) => decision === 'activated' && mappedShelf.get(store, org, repo))
    .map(({ repo }) => {
      const cards = cardsOpenedBy(store, org, repo, updatedAt).filter(({ at }) => at >= updatedAt && at < untilMs);
      const people = new Set(cards.flatMap(({ actor }) => actor?.toLowerCase() ?? [])).size;
      return {
        repo,
        people,
        cards: cards.length,
        approved: cards.filter(({ status }) => status === 'approved').length,
      };
    });
  const total = (count: 'cards' | 'approved') => sources.reduce((sum, source) => sum + source[count], 0);
  const scores = yieldScoresOf(sources.map(({ people }) => people));
  return { until: iso(untilMs), ...scores, cards: total('cards'), approved: total('approved'), sources };
}
