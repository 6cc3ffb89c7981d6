import type { SourceOfKind } from '../../config/sources.js';
import { feedItems } from './feed-items.js';
import { get, type ScanContext, type Scanned, unseen } from './scanner.js';

interface Cursor {
  etag: string | null;
  lastModified: string | null;
  seen: string[];
}

const ACCEPT = 'application/rss+xml, application/atom+xml, application/feed+json, application/xml;q=0.9, */*;q=0.5';

export async function scanFeed({ url }: SourceOfKind<'feed'>, context: ScanContext<Cursor>): Promise<Scanned<Cursor>> {
  const { cursor, sinceMs } = context;
  const headers = {
    accept: ACCEPT,
    ...(cursor?.etag && { 'if-none-match': cursor.etag }),
    ...(cursor?.lastModified && { 'if-modified-since': cursor.lastModified }),
  };
  const reply = await get(new URL(url), headers, context);
  if (reply.status === 304 && cursor) return { items: [], cursor };
  const recent = feedItems(await textOf(reply), reply.url).filter(
    ({ publishedAt }) => (publishedAt ?? sinceMs) >= sinceMs,
  );
  const { items, seen } = unseen(recent, cursor?.seen);
  return { items, cursor: { etag: reply.headers.get('etag'), lastModified: reply.headers.get('last-modified'), seen } };
}

/** In the encoding that the XML declares, else the one that the header does. */
export async function textOf(reply: Response): Promise<string> {
  const bytes = Buffer.from(await reply.arrayBuffer());
  const declared = /^\s*<\?xml[^>]*encoding=["']([\w-]+)/.exec(bytes.toString('latin1', 0, 200));
  const [, encoding] = declared ?? /charset="?([\w-]+)/i.exec(reply.headers.get('content-type') ?? '') ?? [];
  // Unless it streams, Node 20 takes windows-1252 for Latin-1, and loses its quotes and dashes.
  return new TextDecoder(encoding).decode(bytes, { stream: true });
}
