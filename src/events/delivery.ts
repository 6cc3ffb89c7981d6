import * as z from 'zod';
import { record, time } from '../runtime/schema/fields.js';
import { Card } from './card.js';

export const Outbound = record('Outbound', 'A card on the board of an org that has deliveries, at each change.', {
  card: Card,
  isNew: z.boolean().describe('It has just been written to board-queue.'),
});
export type Outbound = z.output<typeof Outbound>;

export const DeliveryReport = record('DeliveryReport', 'How a delivery stands, after a round of work.', {
  org: z.string(),
  name: z.string(),
  at: time,
  sent: z.int().describe('Cards sent on that UTC day.'),
  waiting: z.int(),
  failure: z.string().nullable().describe('What went wrong in the round.'),
});
export type DeliveryReport = z.output<typeof DeliveryReport>;
