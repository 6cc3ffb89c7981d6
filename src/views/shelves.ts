import { batches, control, deliveryReports, imports, kills, llmSpend, sourceHealth } from '../../topology/topics.js';
import { applyPolicy, configure, retain } from '../control/orders.js';
import { Shelf } from './shelf.js';

/** Each killed subject's state, by org and subject. */
export const killShelf = new Shelf('kills', kills, ({ org, subject }) => [org, subject]);

/** The policies, settings and retention in force, by type and org; the org is empty for the policy of all orgs. */
export const inForceShelf = new Shelf('in-force', control, ({ type, org }) =>
  type === applyPolicy.type || type === configure.type || type === retain.type ? [type, org ?? ''] : null,
);

/** Each stage's part of the LLM budget, by org and stage. */
export const spendShelf = new Shelf('llm-spend', llmSpend, ({ org, stage }) => [org, stage]);

export const deliveryShelf = new Shelf('deliveries', deliveryReports, ({ org, name }) => [org, name]);

export const importShelf = new Shelf('imports', imports, ({ id }) => [id]);

export const healthShelf = new Shelf('health', sourceHealth, ({ org, source }) => [org, source]);

export const batchShelf = new Shelf('batches', batches, ({ id }) => [id]);
