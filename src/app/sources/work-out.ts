import { basename } from 'node:path';
import type * as z from 'zod';
import type { SourceConfig } from '../../config/sources.js';
import { identifyName, repoOf } from '../../identity/subject.js';
import { UsageError } from '../../runtime/errors.js';

type Entry = z.input<typeof SourceConfig>;

export interface SourceWish {
  /** A URL, owner/repo or `hacker-news`. With a `kind`: that kind's URL, repo, query, command or name. */
  target: string;
  kind?: Entry['kind'];
  name?: string;
  cooldownHours?: number;
}

const FEED_PATH = /(?:\.(?:xml|rss|rdf|atom|json)|\/(?:feeds?|rss|atom))\/?$/i;

/** The config's entry for what a user pointed at. */
export async function workOut({ target, kind, name, cooldownHours }: SourceWish): Promise<Entry> {
  const entry = kind ? ofKind(kind, target.trim()) : await guessed(target.trim());
  if (name && entry.kind === 'github-repo') throw new UsageError('a repo goes by its own name');
  return { ...entry, ...(name && { name }), ...(cooldownHours !== undefined && { cooldownHours }) };
}

function ofKind(kind: Entry['kind'], target: string): Entry {
  switch (kind) {
    case 'github-repo':
      return { name: repoOf(target) ?? target, kind };
    case 'github-search':
    case 'hacker-news':
      return target && target !== kind ? { name: slugOf(kind, target), kind, query: target } : { name: kind, kind };
    case 'feed':
      return { name: feedNameOf(urlOf(target)), kind, url: target };
    case 'command':
      return { name: commandNameOf(target), kind, command: target };
    case 'outside':
      return { name: target, kind };
  }
}

async function guessed(target: string): Promise<Entry> {
  if (/^(?:hn|hacker-?news)$/i.test(target)) return ofKind('hacker-news', '');
  const { repo } = identifyName(target);
  if (repo !== null && !/\.atom$/.test(target)) return ofKind('github-repo', repo);

  const url = urlOf(target);
  const host = url.hostname.replace(/^www\./, '');
  const query = url.searchParams.get('q') ?? url.searchParams.get('query') ?? '';
  if (host === 'news.ycombinator.com' || host === 'hn.algolia.com') return ofKind('hacker-news', query);
  const [, page, word] = host === 'github.com' ? url.pathname.split('/') : [];
  if (page === 'search') return ofKind('github-search', query);
  if (page === 'trending') return ofKind('github-search', word ? `language:${decodeURIComponent(word)}` : '');
  if (page === 'topics' && word) return ofKind('github-search', `topic:${word}`);
  if (FEED_PATH.test(url.pathname)) return ofKind('feed', url.href);
  return ofKind('feed', await (await import('../../services/scanners/discover.js')).discoverFeed(url));
}

function urlOf(target: string): URL {
  try {
    if (/^https?:\/\//i.test(target)) return new URL(target);
    if (/^[\w-]+(?:\.[\w-]+)+(?:[/?]|$)/.test(target)) return new URL(`https://${target}`);
  } catch {
    // Refused below, like any other text.
  }
  throw new UsageError('a source is an http or https URL, owner/repo or hacker-news; for others, give a --kind');
}

/** The host, and the parts of the path that are plain words: a token is none. */
function feedNameOf({ hostname, pathname }: URL): string {
  const words = pathname
    .replace(FEED_PATH, '')
    .split('/')
    .filter((part) => /^@?[a-z][a-z-]{0,15}$/.test(part) && !/^(?:feeds?|rss|atom|index)$/.test(part));
  return slugOf(hostname.replace(/^www\./, ''), ...words);
}

/** Its script or program alone: a name is logged, and the rest of the line may hold secrets. */
function commandNameOf(line: string): string {
  const [program = '', script = ''] = line.replace(/^(?:\w+=(?:"[^"]*"|'[^']*'|\S*)\s+)+/, '').split(/\s+/);
  return slugOf(basename(/^[\w./-]+\.[a-z]{2,3}$/.test(script) ? script : program));
}

function slugOf(...parts: string[]): string {
  const words =
    parts
      .join(' ')
      .toLowerCase()
      .match(/[\p{L}\p{N}.+#]+/gu) ?? [];
  return words.join('-').slice(0, 60);
}
