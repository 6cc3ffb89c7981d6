import * as z from 'zod';
import { json, Position, record, time } from '../runtime/schema/fields.js';
import { DECISIONS } from './decision.js';
import { Analysis } from './signal.js';

export const CARD_STATUSES = ['analysing', 'pending', 'approved', 'dismissed', 'killed'] as const;
export type CardStatus = (typeof CARD_STATUSES)[number];

export const Ruling = record('Ruling', 'A decision, as it stands on a card.', {
  decision: z.enum(DECISIONS),
  at: time,
  until: time.nullable().describe('When a KILL stops blocking.'),
  reason: z.string().nullable(),
  techStackTags: z.array(z.string()),
  title: z.string().nullable(),
  source: z.string().nullable(),
  origin: z.string().nullable(),
  named: z.string().describe('The subject that the decision named.'),
  isInherited: z.boolean().describe('It was made about the repo that this card belongs to.'),
  isPast: z.boolean().describe('The card has reopened since.'),
  offset: z.int().describe('Where the decision lies in kill-decisions.'),
});
export type Ruling = z.output<typeof Ruling>;

const SourceCount = record('SourceCount', 'How often one source has sighted a card.', {
  source: z.string(),
  sightings: z.int(),
});

export const Lookalike = record('Lookalike', 'A killed subject that a card resembles.', {
  subject: z.string(),
  title: z.string().nullable(),
  reason: z.string().nullable(),
  at: time.describe('When it was killed.'),
  shared: z.array(z.string()).describe("The KILL's tags, and the words of its reason, that the card has too."),
});
export type Lookalike = z.output<typeof Lookalike>;

export const Card = record('Card', 'A subject on the board, with the signal that opened it or last reopened it.', {
  org: z.string(),
  id: z.string(),
  subject: z.string(),
  repo: z.string().nullable().describe('The repo that it is, or belongs to.'),
  status: z.enum(CARD_STATUSES),
  url: z.string().nullable(),
  title: z.string().nullable(),
  source: z.string(),
  cycle: z.string(),
  at: time,
  content: z.string().nullable().describe('The start of the content.'),
  actor: z.string().nullable(),
  publishedAt: time.nullable(),
  metadata: json.nullable(),
  position: Position.describe('Where the signal lies.'),
  analysis: Analysis.nullable(),
  unanalysed: z.string().nullable().describe('Why there is no analysis.'),
  firstSeenAt: time,
  lastSeenAt: time,
  sightingCount: z.int().describe('The signal that opened it counts too.'),
  sources: z.array(SourceCount),
  decisions: z.array(Ruling),
  looksLikeKilled: z.array(Lookalike).describe('Advice from past KILLs, as of when it was queued. It drops nothing.'),
});
export type Card = z.output<typeof Card>;
