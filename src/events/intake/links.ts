import { refusal } from './refusal.js';
import { readText } from './values.js';

/** Only the scheme is checked, because real links exist that no URL parser accepts. */
const WEB_URL = /^https?:\/\/./i;
const REPO =
  /^(?:(?:https?:\/\/)?(?:www\.)?github\.com\/|git@github\.com:)?(\w[\w-]{0,99}\/[\w.-]{1,100}?)(?:\.git)*\/?$/i;

export function readUrl(value: unknown): string | null {
  const url = readText('url', value);
  if (url === null || WEB_URL.test(url)) return url;
  throw refusal('url', url, 'is not a web link; it must start with http:// or https://');
}

/** `owner/repo`, also from the repo's address. */
export function readRepoId(value: unknown, field = 'repoId'): string | null {
  const text = readText(field, value);
  if (text === null) return null;
  const repoId = REPO.exec(text)?.[1];
  if (repoId && !/\/(?:\.+|\.git)$/i.test(repoId)) return repoId;
  throw refusal(field, text, 'is not a GitHub repo; write it as owner/repo');
}
