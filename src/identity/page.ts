/** The parts of a URL that can say which page it is. */
export interface Page {
  host: string;
  /** Empty, or with a leading slash and no trailing one. */
  path: string;
  /** Each as `name=value`. */
  params: string[];
  fragment: string;
}

export type UrlParts = Pick<URL, 'hostname' | 'port' | 'pathname' | 'search' | 'hash'>;

/** Nine links in ten have nothing that a parser would change, and this reads them in a third of its time. */
const PLAIN_LINK = /^https?:\/\/((?:[a-z\d]+(?:-[a-z\d]+)*\.)+[a-z]+)((?:\/(?!\.)[\w.~@+-]*)*)$/;

/** Null if no parser accepts the link. */
export function parseUrl(link: string): UrlParts | null {
  const plain = PLAIN_LINK.exec(link);
  if (plain) return { hostname: plain[1] as string, port: '', pathname: plain[2] || '/', search: '', hash: '' };
  try {
    const { hostname, port, pathname, search, hash } = new URL(link);
    return { hostname, port, pathname, search, hash };
  } catch {
    return null;
  }
}

/** Without `www.` or a final dot. */
export function plainHost(hostname: string): string {
  let end = hostname.length;
  while (end > 1 && hostname[end - 1] === '.') end--;
  const host = hostname.slice(0, end);
  return host.startsWith('www.') ? host.replace(/^(?:www\.(?=[^.]+\.))+/, '') : host;
}

export function pageOf(url: UrlParts): Page {
  const { search, hash } = url;
  return {
    host: plainHost(url.hostname),
    path: withoutTrailingSlashes(oneEncoding(url.pathname)),
    params: search ? paramsOf(search.slice(1)) : [],
    fragment: oneEncoding(hash.slice(1)),
  };
}

function paramsOf(query: string): string[] {
  return oneEncoding(query)
    .replaceAll('%20', '+')
    .replace(/%2F|%3F/g, decodeURIComponent)
    .split('&')
    .map((param) => param.replace(/^(?:amp;)+/, '')) // Links copied out of HTML often keep their &amp;.
    .filter(Boolean);
}

export function withoutTrailingSlashes(path: string): string {
  let end = path.length;
  while (path[end - 1] === '/') end--;
  return path.slice(0, end);
}

/** One character's escapes, going by the length that its first UTF-8 byte announces; or a stray percent sign. */
const ESCAPE = /%[cd][\da-f]%[89ab][\da-f]|%e[\da-f](?:%[89ab][\da-f]){2}|%[\da-f]{2}|%/gi;
const SAME_WHEN_ESCAPED = /^(?!\p{Default_Ignorable_Code_Point})[\p{L}\p{N}\p{M}\-._~!*'(),:@$[\]{}|^]$/u;

/** Decodes what means the same either way, which also makes other scripts readable. Separators stay. */
function oneEncoding(text: string): string {
  if (!text.includes('%')) return text;
  return text.replace(ESCAPE, (escaped) => {
    if (escaped === '%') return '%25';
    const bytes = Buffer.from(escaped.replaceAll('%', ''), 'hex');
    const character = bytes.toString();
    return SAME_WHEN_ESCAPED.test(character) ? character : escaped.toUpperCase();
  });
}
