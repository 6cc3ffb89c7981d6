import type { Card } from '../events/card.js';
import { counterOf, type Verdict } from '../events/verdict.js';
import { cardIdOf, identifyName, isCardId } from '../identity/subject.js';
import { cardById } from '../views/cards.js';
import { findVerdicts, positionKey, verdictsOn } from '../views/verdicts.js';
import type { ViewStore } from '../views/view-store.js';
import { freshSinceMs } from './board.js';
import { activeKillOn, type ShownKill } from './kills.js';
import type { Session } from './session.js';
import { type BoardCard, type ShownVerdict, showCards, showVerdict } from './shown.js';

export interface ExplainedVerdict extends ShownVerdict {
  /** The event that `matched` points to. */
  earlier: Pick<ShownVerdict, 'kind' | 'source' | 'url' | 'title' | 'reason'> | null;
}

export interface Explanation {
  subject: string;
  /** Its own card, or the one that it was merged into. */
  card: BoardCard | null;
  /** The KILL that blocks it now. */
  kill: ShownKill | null;
  /** The latest verdicts on it, on its card, on what belongs to it, or on what it sent as a source. Oldest first. */
  verdicts: ExplainedVerdict[];
  /** Whether there are earlier ones than these. */
  hasMore: boolean;
}

export interface VerdictQuery {
  /** Such as `signals.dropped.seen` or `sources.admitted`. */
  counter: string;
  sinceMs?: number;
  untilMs?: number;
  limit?: number;
}

const DEFAULT_LIMIT = 100;

export async function why(session: Session, name: string, { limit = DEFAULT_LIMIT } = {}): Promise<Explanation> {
  const { org } = session;
  const store = await session.view.catchUp();
  const byId = isCardId(name) ? cardById(store, org, name) : null;
  const { subject, repo } = byId ?? identifyName(name);
  const card = byId ?? cardOf(store, org, subject);
  const anyOf = {
    subject: [subject],
    repo: [subject === repo ? repo : null],
    card: [card?.id ?? null],
    source: [name.trim()],
  };
  const found = first(findVerdicts(store, org, { anyOf }), limit + 1);
  return {
    subject,
    card: showCards(store, org, card ? [card] : [], freshSinceMs(store, org))[0] ?? null,
    kill: activeKillOn(store, org, [subject, repo, card?.subject ?? null, card?.repo ?? null], session.now()),
    verdicts: explain(store, org, found.slice(0, limit)),
    hasMore: found.length > limit,
  };
}

export async function verdicts(
  { view, org }: Session,
  { counter, limit = DEFAULT_LIMIT, ...span }: VerdictQuery,
): Promise<ExplainedVerdict[]> {
  const store = await view.catchUp();
  return explain(store, org, first(findVerdicts(store, org, { anyOf: { counter: [counter] }, ...span }), limit));
}

/** The subject's own card, else the one that its latest signal was listed on. */
function cardOf(store: ViewStore, org: string, subject: string): Card | null {
  const own = cardById(store, org, cardIdOf(org, subject));
  if (own) return own;
  for (const verdict of findVerdicts(store, org, { anyOf: { subject: [subject] } })) {
    // A shared hook lists a signal on a card without making it that card's.
    if (verdict.card && counterOf(verdict) !== 'signals.dropped.source-hook') return cardById(store, org, verdict.card);
  }
  return null;
}

function explain(store: ViewStore, org: string, latestFirst: Verdict[]): ExplainedVerdict[] {
  const matches = verdictsOn(
    store,
    org,
    latestFirst.flatMap(({ matched }) => matched ?? []),
  );
  return latestFirst
    .reverse()
    .sort((a, b) => a.at - b.at || (a.position.topic === b.position.topic ? a.position.offset - b.position.offset : 0))
    .map((verdict) => {
      const match = verdict.matched && matches.get(positionKey(verdict.matched.position));
      const earlier = match
        ? { kind: match.kind, source: match.source, url: match.url, title: match.title, reason: match.reason }
        : null;
      return { ...showVerdict(verdict), earlier };
    });
}

function first<Item>(items: Iterable<Item>, count: number): Item[] {
  const taken: Item[] = [];
  for (const item of items) if (taken.push(item) >= count) break;
  return taken;
}
