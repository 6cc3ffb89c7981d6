import * as z from 'zod';
import { Card } from '../events/card.js';
import { Verdict } from '../events/verdict.js';
import { presenter } from '../runtime/schema/presenter.js';
import { sightingsOf } from '../views/verdicts.js';
import type { ViewStore } from '../views/view-store.js';

// Events as users see them: times in ISO 8601, and JSON fields parsed.

const Sighting = Verdict.pick({ at: true, source: true, url: true, title: true, gate: true });

export const BoardCard = z.object({
  ...Card.shape,
  sightings: z
    .array(Sighting)
    .describe('Every signal listed on the card, oldest first, with the gate that held it back.'),
  isStale: z.boolean().describe("It has no sighting in the org's latest days, so the board hides it."),
});
export type BoardCard = z.input<typeof BoardCard>;
export type ShownVerdict = z.input<typeof Verdict>;

export const showVerdict = presenter(Verdict);
const showCard = presenter(BoardCard);

export function showCards(store: ViewStore, org: string, cards: Card[], freshSinceMs: number): BoardCard[] {
  const sightings = sightingsOf(store, org, cards);
  return cards.map((card) =>
    showCard({ ...card, sightings: sightings.get(card.id) ?? [], isStale: card.lastSeenAt < freshSinceMs }),
  );
}
