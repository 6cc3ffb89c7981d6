import type { Page } from './page.js';

/** First path segments that are GitHub's own pages, not owners. */
const NOT_OWNERS = new Set(
  `about account advisories apps blog codespaces collections contact copilot customer-stories dashboard enterprise
  enterprises events explore features gist issues join login marketplace mcp models new notifications organizations orgs
  premium-support pricing pulls readme repositories resources search security settings showcases signup site solutions
  sponsors stars team topics trending user-attachments users`.split(/\s+/),
);

const REPO_PATH = /^\/([\w-]+)\/([\w.-]+)(\/.*)?$/;
const README = String.raw`/readme(?:\.(?:md|markdown|rst|txt|adoc|asciidoc|org|rdoc))?`;
const FRONT_PAGE = new RegExp(`^(?:/(?:tree|blob)/[^/]+(?:${README})?)?$`, 'i');
const RAW_README = new RegExp(`^(?:(?:/refs/heads)?/[^/]+${README})?$`, 'i');

/** `owner/repo`, case-folded and without `.git`; null if that leaves no name. */
export function repoNamed(owner: string, name: string): string | null {
  let bare = name.toLowerCase();
  while (bare.endsWith('.git')) bare = bare.slice(0, -4);
  return /^\.{0,2}$/.test(bare) ? null : `${owner.toLowerCase()}/${bare}`;
}

/** The repo that a page lies in, and the path within it: empty for its front page, a branch root or its README. */
export function placeInRepo(page: Page): { repo: string; path: string } | null {
  const isRaw = page.host === 'raw.githubusercontent.com';
  if (page.host !== 'github.com' && !isRaw) return null;
  const [, owner, name, path = ''] = REPO_PATH.exec(page.path) ?? [];
  if (!owner || !name || NOT_OWNERS.has(owner.toLowerCase())) return null;
  const repo = repoNamed(owner, name);
  const isFront = (isRaw ? RAW_README : FRONT_PAGE).test(path);
  return repo === null ? null : { repo, path: isFront ? '' : path };
}
