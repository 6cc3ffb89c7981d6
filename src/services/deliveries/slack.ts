import type { DeliveryConfig } from '../../config/deliveries.js';
import type { Item } from '../../delivery/item.js';
import { type Means, request, urlOf } from './post.js';
import { withoutMentions } from './text.js';

/** One message for all the cards. Slack's markup has no escape for its own marks, so it is turned off. */
export async function sendToSlack(config: DeliveryConfig<'slack'>, items: Item[], { env, stop }: Means): Promise<void> {
  const text = items.map(linesOf).join('\n\n').replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  const body = JSON.stringify({ text, mrkdwn: false, unfurl_links: false, unfurl_media: false });
  await request(urlOf(config, env), { method: 'POST', body }, stop);
}

function linesOf({ id, title, url, summary, facts }: Item): string {
  const words = [title, summary, `${facts} · card ${id}`].flatMap((line) => (line ? withoutMentions(line) : []));
  return [...words, ...(url ? [url.replaceAll(' ', '%20')] : [])].join('\n');
}
