import type { ComponentChildren } from 'preact';
import { FOREVER_MS } from '../../runtime/time.js';
import { fromNow, moment, safeLink } from '../format.js';

export type Tone = 'good' | 'bad' | 'warn' | 'plain';

/** Every link that a stranger wrote goes through here. */
export function Outlink({ url, children = url }: { url: string | null; children?: ComponentChildren }) {
  const href = safeLink(url);
  if (!href) return <span>{children}</span>;
  return (
    <a href={href} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

export function When({ time, isExact = false }: { time: string; isExact?: boolean }) {
  return (
    <time dateTime={time} title={time}>
      {isExact ? moment(time) : fromNow(time)}
    </time>
  );
}

/** When a block ends. Null is never. */
export function Until({ time }: { time: string | null }) {
  if (time === null || Date.parse(time) >= FOREVER_MS) return <span>forever</span>;
  return (
    <span>
      until <When time={time} isExact />
    </span>
  );
}

export function Badge({ tone = 'plain', children }: { tone?: Tone; children: ComponentChildren }) {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function Tags({ tags, hrefOf }: { tags: string[]; hrefOf(tag: string): string }) {
  if (tags.length === 0) return null;
  return (
    <span class="tags">
      {tags.map((tag) => (
        <a key={tag} class="tag" href={hrefOf(tag)}>
          {tag}
        </a>
      ))}
    </span>
  );
}

/** A share from 0 to 1. It only pictures a figure that stands beside it. */
export function Meter({ share, color }: { share: number; color?: string }) {
  return (
    <span class="meter" aria-hidden="true">
      <span style={{ width: `${Math.min(1, share) * 100}%`, background: color }} />
    </span>
  );
}
