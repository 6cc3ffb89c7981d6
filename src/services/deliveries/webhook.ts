import { Webhook } from 'standardwebhooks';
import type { DeliveryConfig } from '../../config/deliveries.js';
import type { Item } from '../../delivery/item.js';
import { Card } from '../../events/card.js';
import { presenter } from '../../runtime/schema/presenter.js';
import { iso, SECOND_MS } from '../../runtime/time.js';
import { type Means, request, secretIn, urlOf } from './post.js';

const show = presenter(Card);

/** As the Standard Webhooks specification has it. */
export async function sendToWebhook(
  config: DeliveryConfig<'webhook'>,
  item: Item,
  { env, stop }: Means,
): Promise<void> {
  const card = item.card as Card;
  const body = JSON.stringify({ type: 'card.queued', timestamp: iso(card.at), data: show(card) });
  const sentAt = new Date();
  const headers = {
    'webhook-id': item.key,
    'webhook-timestamp': String(Math.floor(sentAt.getTime() / SECOND_MS)),
    'webhook-signature': signerOf(config, env).sign(item.key, sentAt, body),
  };
  await request(urlOf(config, env), { method: 'POST', headers, body }, stop);
}

export function signerOf({ secretVariable }: DeliveryConfig<'webhook'>, env: Means['env']): Webhook {
  const secret = secretIn(env, secretVariable);
  try {
    return new Webhook(secret);
  } catch {
    throw new Error(`${secretVariable} must be base64, with or without whsec_ in front`);
  }
}
