import type { Card } from '../events/card.js';
import { cycleOf } from '../events/cycle.js';
import type { Signal } from '../events/signal.js';
import { startOf } from '../identity/excerpt.js';
import type { Position } from '../runtime/schema/fields.js';
import { decisionsOf, type Subject } from './subjects.js';

/** Enough for a reviewer or an LLM. The whole content stays in the log. */
const CONTENT_CHARACTERS = 4000;
/** A card is rewritten at each sighting, so it must not grow with them. Ranking needs no more than this. */
const MOST_SOURCES = 50;

export function newCard(subject: Subject, signal: Signal, position: Position, unanalysed: string | null): Card {
  const { org, url, title, source, at, content, actor, publishedAt, metadata, analysis } = signal;
  return {
    org,
    id: subject.id,
    subject: subject.subject,
    repo: null,
    status: 'pending',
    url,
    title,
    source,
    cycle: cycleOf(signal),
    at,
    content: content && startOf(content, CONTENT_CHARACTERS),
    actor,
    publishedAt,
    metadata,
    position,
    analysis,
    unanalysed,
    firstSeenAt: at,
    lastSeenAt: at,
    sightingCount: 1,
    sources: [{ source, sightings: 1 }],
    decisions: decisionsOf(subject),
    looksLikeKilled: [],
  };
}

export function withSighting(card: Card, { source, at, analysis }: Signal): Card {
  const isKnown = card.sources.some((each) => each.source === source);
  const takesAnalysis = analysis !== null && card.analysis === null;
  return {
    ...card,
    analysis: takesAnalysis ? analysis : card.analysis,
    unanalysed: takesAnalysis ? null : card.unanalysed,
    firstSeenAt: Math.min(card.firstSeenAt, at),
    lastSeenAt: Math.max(card.lastSeenAt, at),
    sightingCount: card.sightingCount + 1,
    sources: isKnown
      ? card.sources.map((each) => (each.source === source ? { source, sightings: each.sightings + 1 } : each))
      : [...card.sources, { source, sightings: 1 }].slice(0, MOST_SOURCES),
  };
}

/** Takes back one sighting for each of `sources`. */
export function withoutSightings(card: Card, sources: string[]): Card {
  const left = card.sources.map(({ source, sightings }) => ({
    source,
    sightings: sightings - sources.filter((each) => each === source).length,
  }));
  return {
    ...card,
    sightingCount: card.sightingCount - sources.length,
    sources: left.filter(({ sightings }) => sightings > 0),
  };
}
