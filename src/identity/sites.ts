import type { Page } from './page.js';

const ALIASES = new Map(
  Object.entries({
    'youtube.com': ['youtu.be', 'm.youtube.com', 'youtube-nocookie.com'],
    'twitter.com': ['x.com', 'mobile.x.com', 'mobile.twitter.com', 'm.twitter.com'],
    'reddit.com': ['old.reddit.com', 'new.reddit.com', 'np.reddit.com', 'm.reddit.com', 'i.reddit.com'],
    'arxiv.org': ['export.arxiv.org'],
    'doi.org': ['dx.doi.org'],
    'nytimes.com': ['mobile.nytimes.com'],
  }).flatMap(([site, aliases]) => aliases.map((alias) => [alias, site] as const)),
);

/** The one name of a site that answers at several hosts. */
export function siteOf(host: string): string {
  if (host.endsWith('.m.wikipedia.org')) return host.replace(/^([^.]+)\.m(?=\.wikipedia\.org$)/, '$1');
  return ALIASES.get(host) ?? host;
}

type Rule = (page: Page) => Partial<Page> | null;

const without = (page: Page, names: RegExp) => ({ params: page.params.filter((param) => !names.test(param)) });
const only = (path: string, ...params: string[]) => ({ path, params, fragment: '' });

const youtube: Rule = (page) => {
  const id =
    page.path === '/watch'
      ? page.params.find((param) => param.startsWith('v='))?.slice(2)
      : /^\/(?:embed|shorts|live|v)\/(?!videoseries$|live_stream$)([\w-]+)$/.exec(page.path)?.[1];
  return id ? only('/watch', `v=${id}`) : without(page, /^(?:si|feature)=/);
};

/** Sites whose several addresses for one page are known. */
const RULES = new Map<string, Rule>(
  Object.entries({
    'youtube.com': youtube,
    'arxiv.org': ({ path }) => {
      const id = /^\/(?:abs|pdf|html)\/(\d{4}\.\d{4,5}|[a-zA-Z.-]+\/\d{7})(?:v\d+)?(?:\.pdf)?$/.exec(path)?.[1];
      return id ? only(`/abs/${id}`) : null;
    },
    'twitter.com': (page) => {
      const post = /^\/\w+\/status\/\d+(?=$|\/(?:photo|video)\/)/.exec(page.path)?.[0];
      return post ? only(post.toLowerCase()) : without(page, /^[st]=/);
    },
    'reddit.com': (page) => {
      // The headline after a post's id is decoration; a further segment is one comment.
      const post = /^\/r\/\w+\/comments\/\w+(?=(?:\/[^/]*)?$)/.exec(page.path)?.[0];
      return post ? only(post.toLowerCase()) : without(page, /^share_id=/);
    },
    'medium.com': (page) => without(page, /^source=/),
    'open.spotify.com': (page) => without(page, /^si=/),
  } satisfies Record<string, Rule>),
);

/** The page at the address that its site itself prefers. */
export function atMainAddress(page: Page): Page {
  const host = siteOf(page.host);
  const isShortLink = page.host === 'youtu.be' && /^\/[\w-]+$/.test(page.path);
  const moved = host === page.host ? page : { ...page, host, path: isShortLink ? `/v${page.path}` : page.path };
  const change = RULES.get(host)?.(moved);
  return change ? { ...moved, ...change } : moved;
}
