import { DAY_MS, HOUR_MS, MINUTE_MS } from '../runtime/time.js';

const RELATIVE = new Intl.RelativeTimeFormat('en', { style: 'narrow' });
const DATE = new Intl.DateTimeFormat('en', { dateStyle: 'medium' });
const MOMENT = new Intl.DateTimeFormat('en', { dateStyle: 'medium', timeStyle: 'short', hourCycle: 'h23' });

export const sentence = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

/** In the reader's time zone. */
export const moment = (time: string) => MOMENT.format(new Date(time));

/** Such as "3h ago" or "in 6d"; the date, if it is far off. */
export function fromNow(time: string): string {
  const ms = Date.parse(time) - Date.now();
  const distanceMs = Math.abs(ms);
  if (distanceMs < MINUTE_MS) return 'just now';
  if (distanceMs < HOUR_MS) return RELATIVE.format(Math.round(ms / MINUTE_MS), 'minute');
  if (distanceMs < DAY_MS) return RELATIVE.format(Math.round(ms / HOUR_MS), 'hour');
  return distanceMs < 30 * DAY_MS ? RELATIVE.format(Math.round(ms / DAY_MS), 'day') : DATE.format(new Date(time));
}

/** Null unless it is an http(s) link, whatever the server let through. */
export function safeLink(url: string | null | undefined): string | null {
  return url && /^https?:\/\//i.test(url) && URL.canParse(url) ? url : null;
}

export function listOf(text: string, separator = /,/): string[] {
  return text
    .split(separator)
    .map((item) => item.trim())
    .filter(Boolean);
}
