import { placeInRepo } from './github.js';
import { type Page, pageOf, type UrlParts, withoutTrailingSlashes } from './page.js';
import { atMainAddress } from './sites.js';
import { endsInHeadline, isTracking } from './tracking.js';

/** A key for the page at `url`, not a link to follow. It is a repo's name if the page is that repo's front. */
export function canonicalUrl(url: UrlParts): { key: string; repo: string | null } {
  const page = atMainAddress(withoutMobileHost(withoutPathNoise(pageOf(url))));
  const place = placeInRepo(page);
  if (place?.path === '') return { key: place.repo, repo: place.repo };

  const { port } = url;
  const { host } = page;
  // Owners have no dots, so only a host without one could be taken for an owner.
  let key = host.includes('.') ? host : `http://${host}`;
  if (port && port !== '80' && port !== '443') key += `:${port}`;
  key += place ? `/${place.repo}${place.path}` : page.path;
  return { key: key + queryOf(page) + fragmentOf(page), repo: place?.repo ?? null };
}

const NOISY_ENDINGS = ['/amp', '/index.html', '/index.htm'];
/** On code hosts these are files and folders like any other. */
const BROWSES_FILES = /\/(?:blob|tree|raw|src|blame)\//;

function withoutPathNoise(page: Page): Page {
  const { path } = page;
  const last = NOISY_ENDINGS.find((ending) => path.endsWith(ending));
  if (!last) return page;
  if (/(?:^|\.)github(?:usercontent)?\.com$/.test(page.host)) return page;
  const parent = withoutTrailingSlashes(path.slice(0, -last.length));
  // "/tags/amp" is a page about AMP. Only one ending is dropped, so a second one must keep both.
  const isNoise = last === '/amp' ? endsInHeadline(parent) : !NOISY_ENDINGS.some((ending) => parent.endsWith(ending));
  return isNoise && !BROWSES_FILES.test(path) ? { ...page, path: parent } : page;
}

/** Not in `m.me` or `amp.com.au`, where it is the site's own name. */
const MOBILE_PREFIX = /^(?:(?:m|amp)\.(?!(?:com?|org|net|gov|edu|ac)\.)(?=[^.]+\.)|www\.(?=[^.]+\.))+/;

/** A front page is left alone: `amp.example.com` may be a product of its own. */
function withoutMobileHost(page: Page): Page {
  const prefix = page.path && MOBILE_PREFIX.exec(page.host)?.[0];
  return prefix ? { ...page, host: page.host.slice(prefix.length) } : page;
}

const nameOf = (param: string) => param.split('=', 1)[0] ?? '';

/** Sorted by name only: the order of one name's values can matter. */
function queryOf({ params, path }: Page): string {
  if (params.length === 0) return '';
  const afterHeadline = endsInHeadline(path);
  const kept = params.filter((param) => !isTracking(param, afterHeadline));
  kept.sort((a, b) => Number(nameOf(a) > nameOf(b)) - Number(nameOf(a) < nameOf(b)));
  return kept.length === 0 ? '' : `?${kept.join('&')}`;
}

const ROUTE = /^!|[/=]/;
const VERSION_DATE_OR_ID = /\d[._-]\d|\d{4}/;
const PLACE_IN_PAGE = /^(?:\.|L\d|[a-z_-]*(?:comment|discussion|review|section|footnote|cite|diff|event)|fn|more-)/;
const LIST_OF_ENTRIES = /change-?log|changes|release|updates|what-?s-?new/i;

/** An anchor is a place in a page, unless it is an app's route or one entry of a changelog or journal. */
function fragmentOf(page: Page): string {
  if (!page.fragment) return '';
  // What follows ":~:" is the browser's own: text to highlight.
  const anchor = page.fragment.split(':~:', 1)[0] ?? '';
  if (/^!?\/?$/.test(anchor) || anchor === 'top' || isTracking(anchor, false)) return '';
  const namesPage =
    ROUTE.test(anchor) ||
    (!PLACE_IN_PAGE.test(anchor) &&
      (VERSION_DATE_OR_ID.test(anchor) || (LIST_OF_ENTRIES.test(page.path) && !endsInHeadline(page.path))));
  return namesPage ? `#${anchor}` : '';
}
