import { shortened } from '../source-map/facts.js';
import { boundedFetch } from './http.js';
import { textOfHtml } from './scanners/html.js';

const MOST_CHARS = 8000;
const MOST_BYTES = 4 * 1024 * 1024;

/** The start of a page's words. */
export async function readSite(url: string, stop: AbortSignal): Promise<string> {
  const reply = await boundedFetch(url, { signal: stop }, { maxBytes: MOST_BYTES });
  if (!reply.ok) throw new Error(`${new URL(url).host} answered ${reply.status}`);
  const words = shortened(textOfHtml(await reply.text()), MOST_CHARS);
  if (words === null) throw new Error('the page holds no text');
  return words;
}
