import { type AtomFeed, type JsonFeed, parseFeed, type RdfFeed, type RssFeed } from 'feedsmith';
import { readTime } from '../../events/intake/times.js';
import { textOfHtml } from './html.js';
import { type Item, ScanFailure, timeOf } from './scanner.js';

type Text = string | undefined;

interface Entry {
  /** Best first. Each may be relative to the bases. */
  links: Text[];
  bases: Text[];
  title: Text;
  content: Text;
  author: Text;
  date: Text;
}

const UNTITLED_CHARS = 120;
const LONGEST_DATE = 80;

/** The entries of an RSS, RDF, Atom or JSON feed. No guid is kept: feeds reuse them for different items. */
export function feedItems(text: string, feedUrl: string): Item[] {
  // The query may hold a token, which a relative link would inherit.
  const base = feedUrl.replace(/\?.*/, '');
  const items = entriesOf(text).map((entry) => itemOf(entry, base));
  const titles = new Map<string | null, Set<string | null>>();
  for (const { url, title } of items) titles.set(url, (titles.get(url) ?? new Set()).add(title));
  // A link that different entries share, such as a podcast's home page, would make one card of them all.
  const isShared = ({ url }: Item) => url !== null && (titles.get(url)?.size ?? 0) > 1;
  return items
    .map((item) => (isShared(item) ? { ...item, url: null, metadata: { link: item.url } } : item))
    .filter(({ url, title }) => url !== null || title !== null);
}

function entriesOf(text: string): Entry[] {
  const { format, feed } = parsed(text);
  switch (format) {
    case 'atom':
      return (feed.entries ?? []).map((entry) => fromAtom(entry, feed));
    case 'json':
      return (feed.items ?? []).map(fromJson);
    case 'rdf':
    case 'rss':
      return (feed.items ?? []).map((item) => fromRss(item, feed.xml?.base));
  }
}

function parsed(text: string) {
  try {
    return parseFeed(text);
  } catch {
    throw new ScanFailure('its reply is not a whole RSS, Atom or JSON feed');
  }
}

function fromRss(item: RssFeed.Item<string> & RdfFeed.Item<string>, base: Text): Entry {
  const { guid, dc } = item;
  return {
    links: [item.link, guid?.isPermaLink === false ? undefined : ifAbsolute(guid?.value), item.enclosures?.[0]?.url],
    bases: [base, item.xml?.base],
    // RSS titles are plain text, such as Vec<T>, yet often hold entities.
    title: textOfHtml(item.title?.replaceAll('<', '&lt;') ?? ''),
    content: textOfHtml(item.description ?? item.content?.encoded ?? ''),
    author: dc?.creators?.[0] ?? item.authors?.[0]?.name,
    date: item.pubDate ?? dc?.dates?.[0],
  };
}

function fromAtom(entry: AtomFeed.Entry<string>, feed: AtomFeed.Feed<string>): Entry {
  const textOf = (text?: { value?: string; type?: string }) =>
    text?.type?.includes('html') ? textOfHtml(text.value ?? '') : text?.value;
  return {
    links: [entry.links?.find(({ rel = 'alternate' }) => rel === 'alternate')?.href, ifAbsolute(entry.id)],
    bases: [feed.xml?.base, entry.xml?.base],
    title: textOf(entry.title),
    content: textOf(entry.summary) || textOf(entry.content) || entry.media?.groups?.[0]?.description?.value,
    author: (entry.authors ?? feed.authors)?.[0]?.name,
    date: entry.published ?? entry.updated,
  };
}

function fromJson(item: JsonFeed.Item<string>): Entry {
  return {
    links: [item.url, item.external_url, ifAbsolute(item.id)],
    bases: [],
    title: item.title,
    content: item.summary ?? item.content_text ?? textOfHtml(item.content_html ?? ''),
    author: item.authors?.[0]?.name,
    date: item.date_published ?? item.date_modified,
  };
}

function itemOf({ links, bases, title, content, author, date }: Entry, feedUrl: string): Item {
  const base = bases.reduce<string>((outer, inner) => resolved(inner, outer) ?? outer, feedUrl);
  return {
    url: links.map((link) => resolved(link, base)).find(Boolean) ?? null,
    title: (title || content?.slice(0, UNTITLED_CHARS))?.replace(/\s+/g, ' ') || null,
    content: content || null,
    actor: author ?? null,
    publishedAt: dateOf(date),
  };
}

function ifAbsolute(link: Text): Text {
  return link && /^https?:\/\/./i.test(link) ? link : undefined;
}

/** An absolute link stays as it was given. */
function resolved(link: Text, base: string): Text {
  try {
    return link && (ifAbsolute(link) ?? ifAbsolute(new URL(link, base).href));
  } catch {
    return undefined;
  }
}

/** Intake reads a time without a zone as UTC. `Date` knows the zone names of old mail headers. */
function dateOf(text: Text): number | null {
  if (!text || text.length > LONGEST_DATE) return null;
  try {
    return readTime('publishedAt', text);
  } catch {
    return /\b\d{4}\b.* [A-Z]{1,3}T$/.test(text) ? timeOf(text) : null;
  }
}
