import { useLayoutEffect, useRef } from 'preact/hooks';
import { plural } from '../../runtime/figures.js';
import type { Card } from '../api.js';
import { Badge, When } from '../parts/text.js';
import { deck, MOST_CARDS } from './deck.js';
import { Score, Status } from './marks.js';

export function CardList({ onOpen }: { onOpen(): void }) {
  const { rows, current, total, news } = deck;
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const row = list.current?.querySelector<HTMLElement>('[aria-current=true]');
    row?.scrollIntoView({ block: 'nearest' });
    // Results that arrive while the user types must not take the keyboard away.
    if (!document.activeElement?.matches('.filters *, header *, .actions *')) row?.focus({ preventScroll: true });
  }, [current?.id]);
  const hasMore = rows.length + news < (total ?? 0) - deck.inFlight.size;
  return (
    <div class="rows" ref={list}>
      <ul aria-label="Cards">
        {rows.map((card) => (
          <Row key={card.id} card={card} isCurrent={card === current} onOpen={onOpen} />
        ))}
      </ul>
      {hasMore && (
        <p class="more">
          {rows.length + news < MOST_CARDS ? (
            <button type="button" onClick={() => deck.showMore()}>
              Show more
            </button>
          ) : (
            'More follow as you decide these. Search to reach the others now.'
          )}
        </p>
      )}
    </div>
  );
}

function Row({ card, isCurrent, onOpen }: { card: Card; isCurrent: boolean; onOpen(): void }) {
  const { id, title, subject, analysis, sources, sightingCount, status, decisions } = card;
  const isSelected = deck.selected.has(id);
  const tabIndex = isCurrent ? 0 : -1;
  return (
    <li class={['row', isCurrent && 'current', isSelected && 'selected'].filter(Boolean).join(' ')}>
      <label class="pick">
        <input
          type="checkbox"
          aria-label={`Select ${title ?? subject}`}
          tabIndex={tabIndex}
          checked={isSelected}
          onChange={() => deck.select([card], !isSelected)}
        />
      </label>
      <button
        type="button"
        aria-current={isCurrent}
        tabIndex={tabIndex}
        onClick={() => {
          deck.goTo(card);
          onOpen();
        }}
      >
        <Score card={card} />
        <span class="lines">
          <strong dir="auto">{title ?? subject}</strong>
          <span dir="auto">{analysis?.brief ?? card.content ?? subject}</span>
          <small>
            {(status !== 'pending' || card.isStale) && <Status card={card} />}
            {status === 'pending' && decisions.length > 0 && <Badge tone="warn">Reopened</Badge>}
            {status === 'pending' && card.looksLikeKilled.length > 0 && <Badge tone="warn">Like a kill</Badge>}
            {sources.length > 1 ? plural(sources.length, 'source') : <bdi>{card.source}</bdi>}
            {sightingCount > 1 && ` · ${plural(sightingCount, 'sighting')}`} · <When time={card.lastSeenAt} />
          </small>
        </span>
      </button>
    </li>
  );
}
