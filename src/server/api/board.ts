import * as z from 'zod';
import { BoardCard } from '../../app/shown.js';
import { CARD_STATUSES } from '../../events/card.js';
import { DECISIONS } from '../../events/decision.js';
import { limit, NotFound, operation } from './operation.js';

const MOST_CARDS = 500;

export const ShownCard = BoardCard.meta({ id: 'Card', description: 'A subject on the board.' });

export const sightings = z
  .int()
  .min(0)
  .default(20)
  .describe("How many of a card's latest sightings to list. `sightingCount` counts them all.");

export function trimmed(card: BoardCard, most: number): BoardCard {
  return { ...card, sightings: card.sightings.slice(Math.max(0, card.sightings.length - most)) };
}

export const board = operation({
  summary: 'List the best pending cards, or those that the filters select.',
  input: z.strictObject({
    search: z
      .string()
      .max(500)
      .optional()
      .describe('Words that must all be in the title, link, brief, tags or sources.'),
    source: z.string().optional(),
    tag: z.string().optional().describe('A tech stack tag.'),
    minScore: z.number().min(0).max(1).optional(),
    isAnalysed: z.boolean().optional(),
    statuses: z.array(z.enum(CARD_STATUSES)).min(1).optional().describe('Default: pending, or any with `all`.'),
    all: z.boolean().optional().describe('Stale and decided cards too.'),
    limit: limit(25, MOST_CARDS),
    offset: z.int().min(0).default(0),
    sightings,
  }),
  output: z.object({ total: z.int().describe('How many cards match.'), cards: z.array(ShownCard) }),
  async run(sluice, query) {
    const { total, cards } = await sluice.board(query);
    return { total, cards: cards.map((card) => trimmed(card, query.sightings)) };
  },
});

export const cardsById = operation({
  summary: 'Get cards by id. Unknown ids are left out.',
  input: z.strictObject({ ids: z.array(z.string()).max(MOST_CARDS), sightings }),
  output: z.object({ cards: z.array(ShownCard) }),
  run: async (sluice, query) => ({
    cards: (await sluice.cardsById(query.ids)).map((card) => trimmed(card, query.sightings)),
  }),
});

export const card = operation({
  summary: 'Get one card.',
  input: z.strictObject({ id: z.string(), sightings }),
  output: ShownCard,
  async run(sluice, query) {
    const [found] = await sluice.cardsById([query.id]);
    if (!found) throw new NotFound('no card has that id');
    return trimmed(found, query.sightings);
  },
});

const DecisionInput = z.strictObject({
  subject: z.string().describe('A card id, a URL or owner/repo. It needs no card.'),
  decision: z
    .preprocess((word) => (typeof word === 'string' ? word.toUpperCase() : word), z.enum(DECISIONS))
    .describe(
      'KILL blocks the subject for days. DISMISS closes its card. UNDO cancels its latest decision. The rest approve.',
    ),
  reason: z.string().optional(),
  techStackTags: z.array(z.string()).optional().describe('Default: those of the card and the reason.'),
  forever: z.boolean().optional().describe('A KILL that never expires.'),
});

const Acknowledgement = z.object({
  state: z.enum(['applied', 'refused', 'published']).describe('`published`: durable, but not yet applied.'),
  refusal: z.string().nullable(),
  subject: z.string(),
  card: z.string().nullable(),
  title: z.string().nullable(),
});

const DecisionResult = Acknowledgement.extend({
  decision: z.enum(DECISIONS).optional(),
  status: z.enum(CARD_STATUSES).nullable().optional().describe("The card's status now."),
  repo: z.string().nullable().optional(),
  otherCards: z.int().optional().describe("How many of the repo's other cards were closed, or opened again."),
  undone: z.enum(DECISIONS).nullable().optional(),
  blockedUntil: z.string().nullable().describe('When its KILL ends: a time, or `forever`.'),
}).meta({ id: 'DecisionResult' });

export const decide = operation({
  summary: 'Approve, dismiss or KILL a subject, or undo the latest decision on it. Answers once it is in force.',
  input: DecisionInput,
  output: DecisionResult,
  run: (sluice, decision, origin) => sluice.decide({ ...decision, origin }),
});

export const decideMany = operation({
  summary: 'Make several decisions, in order. If one is malformed, none is made.',
  input: z.strictObject({ decisions: z.array(DecisionInput).max(MOST_CARDS) }),
  output: z.object({ results: z.array(DecisionResult) }),
  run: async (sluice, { decisions }, origin) => ({
    results: await sluice.decideMany(decisions.map((decision) => ({ ...decision, origin }))),
  }),
});

export const readmit = operation({
  summary: 'Give a dropped or wrongly merged signal a card of its own.',
  input: z.strictObject({ url: z.string().min(1) }),
  output: Acknowledgement,
  run: (sluice, { url }) => sluice.readmit(url),
});
