import type { Delivery } from '../config/deliveries.js';
import type { Card } from '../events/card.js';
import { lineOf } from '../identity/excerpt.js';

/** A card as a receiver gets it. Each text is one line of bounded length, so a call with many fits in one record. */
export interface Item {
  id: string;
  /** The same on every attempt to send it, and new when the card reopens. */
  key: string;
  title: string;
  url: string | null;
  score: number | null;
  /** The brief, else the start of the content. */
  summary: string | null;
  /** The score, the advice, the tags and the sources. */
  facts: string;
  /** For a webhook only. */
  card: Card | null;
}

const LONGEST_URL = 2000;

export function itemOf(card: Card, { type }: Delivery): Item {
  const { id, position, url, analysis, sources } = card;
  const score = analysis?.icpScore ?? null;
  const facts = [
    score === null ? 'not scored' : `ICP ${score.toFixed(2)}`,
    analysis?.action,
    analysis?.techStackTags.join(', '),
    `from ${sources.map(({ source }) => source).join(', ')}`,
    card.decisions.length > 0 && `reopened after ${card.decisions.at(-1)?.decision}`,
  ];
  return {
    id,
    key: `sluice_${id}_${position.partition}_${position.offset}`,
    title: lineOf(card.title ?? '', 200) || lineOf(url ?? card.subject, 200),
    url: url !== null && url.length <= LONGEST_URL ? lineOf(url, LONGEST_URL) : null,
    score,
    summary: lineOf(analysis?.brief ?? '', 800) || lineOf(card.content ?? '', 280) || null,
    facts: lineOf(facts.filter(Boolean).join(' · '), 300),
    card: type === 'webhook' ? card : null,
  };
}
