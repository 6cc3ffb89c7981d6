import { hash } from 'node:crypto';
import { canonicalUrl } from './canonical-url.js';
import { repoNamed } from './github.js';
import { parseUrl, plainHost, type UrlParts } from './page.js';
import { fold } from './words.js';

/**
 * What a signal is about. The kinds of subject cannot collide: `owner/repo` has no dot before its slash,
 * `example.com/page` has one or else starts with a scheme, and `[source] title` starts with a bracket.
 */
export interface Identity {
  subject: string;
  /** The repo it belongs to, as case-folded `owner/repo`. Equal to `subject` for the repo itself. */
  repo: string | null;
  /** In lower case and without `www.`; an international name is in its ASCII form. */
  host: string | null;
}

const HTTP = /^https?:/i;
/** What git and package managers put before `owner/repo`. A number after the colon of a bare host is a port. */
const GITHUB_PREFIX =
  /^(?:github:\s*|(?:git\+\w+|git|ssh):\/\/(?:git@)?github\.com\/|git@github\.com:|github\.com:(?!\d+\/))/i;
const REPO_NAME = /^([\w-]+)\/([\w.-]+)\/*$/;
const SOURCE_AND_TITLE = /^(\[(?:[^\\\]]|\\.)*\])(?:\s(.*))?$/s;
const STARTS_WITH_HOST = /^(?:\/\/)?[^\s/?#@.]*\.[^\s/?#@]*(?:[/?#]|$)/;

export function identify(signal: {
  source: string;
  url: string | null;
  title: string | null;
  repoId: string | null;
}): Identity {
  const repo = signal.repoId ? repoOf(signal.repoId) : null;
  if (signal.url) {
    const page = identifyLink(signal.url);
    return repo === null || page.subject === page.repo ? page : { ...page, repo };
  }
  if (repo !== null) return identifyRepo(repo);
  return identifyTitle(`[${signal.source.replace(/[\\\]]/g, '\\$&')}]`, signal.title ?? signal.repoId ?? '');
}

/** What a person means by a URL, a repo in any spelling, or a subject as shown. Other text is its own subject. */
export function identifyName(text: string): Identity {
  const name = text.trim();
  const [, owner, repoName] = REPO_NAME.exec(name.replace(GITHUB_PREFIX, '')) ?? [];
  const repo = owner && repoName ? repoNamed(owner, repoName) : null;
  if (repo !== null) return identifyRepo(repo);
  if (HTTP.test(name)) return identifyLink(name);

  const [, source, title = ''] = SOURCE_AND_TITLE.exec(name) ?? [];
  if (source) return identifyTitle(source, title);
  const url = STARTS_WITH_HOST.test(name) ? parseUrl(`https://${name}`) : null;
  return url ? identifyUrl(url) : { subject: name, repo: null, host: null };
}

/** The repo that a `repoId` or a source's name denotes: `Acme/Widget`, `github:acme/widget` or a GitHub URL. */
export function repoOf(text: string): string | null {
  return identifyName(text).repo;
}

export function cardIdOf(org: string, subject: string): string {
  // The length keeps ("a:b", "c") apart from ("a", "b:c").
  return hash('sha256', `${org.length}:${org}:${subject}`).slice(0, 16);
}

export function isCardId(text: string): boolean {
  return /^[\da-f]{16}$/i.test(text);
}

function identifyRepo(repo: string): Identity {
  return { subject: repo, repo, host: 'github.com' };
}

function identifyTitle(bracketedSource: string, title: string): Identity {
  return { subject: `${bracketedSource} ${fold(title).replace(/\s+/g, ' ').trim()}`.trimEnd(), repo: null, host: null };
}

function identifyUrl(url: UrlParts): Identity {
  const { key, repo } = canonicalUrl(url);
  return { subject: key, repo, host: plainHost(url.hostname) };
}

function identifyLink(link: string): Identity {
  const text = link.trim();
  const url = HTTP.test(text) ? parseUrl(text) : null;
  if (url) return identifyUrl(url);
  // A link that no parser accepts still has a host for the blocklist to see.
  const host = /^https?:\/\/(?:[^/?#@]*@)?([^/?#:]+)/i.exec(text)?.[1];
  return { subject: text, repo: null, host: host ? plainHost(host.toLowerCase()) : null };
}
