import { detectFeed } from 'feedsmith';
import { messageOf, UsageError } from '../../runtime/errors.js';
import { boundedFetch } from '../http.js';
import { textOf } from './feed.js';
import { feedLinksOf } from './html.js';

/** The URL itself if it is a feed, else the first feed that its page announces. */
export async function discoverFeed(url: URL): Promise<string> {
  try {
    const reply = await boundedFetch(url);
    if (!reply.ok) throw new Error(`${url.host} answered ${reply.status}`);
    const text = await textOf(reply);
    if (detectFeed(text)) return url.href;
    const [link] = feedLinksOf(text);
    if (!link) throw new Error('the page is no feed, and links to none');
    return new URL(link, reply.url).href;
  } catch (error) {
    throw new UsageError(`cannot tell what kind of source it is: ${messageOf(error)}; --kind feed adds it unchecked`);
  }
}
