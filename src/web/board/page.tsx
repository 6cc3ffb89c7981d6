import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import { number, plural } from '../../runtime/figures.js';
import type { Card } from '../api.js';
import { safeLink } from '../format.js';
import { useKeys } from '../keys.js';
import { revision } from '../live.js';
import { Problem } from '../parts/layout.js';
import { type Params, whyHref } from '../place.js';
import { useStore } from '../store.js';
import { type Act, DecideDialog } from './decide-dialog.js';
import { deck } from './deck.js';
import { CardDetail } from './detail.js';
import { EmptyBoard } from './empty.js';
import { Filters, queryOf } from './filters.js';
import { CardList } from './list.js';
import { decide, undo, undoable } from './triage.js';

export function BoardPage({ params }: { params: Params }) {
  useStore(deck.changed);
  /** The cards are fixed when the dialog opens. */
  const [asking, setAsking] = useState<{ act: Act; cards: Card[] } | null>(null);
  /** On a phone the card takes the place of the list. */
  const [isOpen, setOpen] = useState(false);
  const query = queryOf(params);
  useLayoutEffect(() => {
    setOpen(false);
    if (JSON.stringify(query) === JSON.stringify(deck.query)) deck.refresh();
    else deck.load(query);
  }, [JSON.stringify(query)]);
  useEffect(() => revision.listen(() => deck.refresh()), []);

  const ask = (act: Act) => deck.targets.length > 0 && setAsking({ act, cards: deck.targets });
  useTriageKeys(ask, () => setOpen(false));
  const { rows, current, selected, total, error } = deck;
  return (
    <div class={isOpen && current ? 'board open' : 'board'}>
      <h1 class="unseen">Board</h1>
      <section class="deck" aria-label="List">
        <Filters params={params} />
        <ListHead />
        {rows.length > 0 && <CardList onOpen={() => setOpen(true)} />}
        {rows.length === 0 && <Problem error={error} />}
        {rows.length === 0 && total === 0 && <EmptyBoard params={params} />}
      </section>
      {current && (
        <>
          <section class="detail" aria-label="Card" key={current.id}>
            <CardDetail card={current} />
          </section>
          <div class={selected.size > 0 ? 'actions bulk' : 'actions'}>
            <button type="button" class="back" onClick={() => setOpen(false)}>
              Back
            </button>
            <button type="button" class="solid" onClick={() => ask('Approve')}>
              Approve <kbd>a</kbd>
            </button>
            <button type="button" onClick={dismiss}>
              Dismiss <kbd>d</kbd>
            </button>
            <button type="button" class="bad" onClick={() => ask('Kill')}>
              Kill <kbd>x</kbd>
            </button>
            {selected.size > 0 ? (
              <strong>{number(selected.size)} selected</strong>
            ) : (
              <a class="button quiet" href={whyHref(current.id)}>
                Why <kbd>w</kbd>
              </a>
            )}
          </div>
        </>
      )}
      {asking && <DecideDialog {...asking} onClose={() => setAsking(null)} />}
    </div>
  );
}

const dismiss = () => decide(deck.targets, { decision: 'DISMISS' });

function useTriageKeys(ask: (act: Act) => void, close: () => void): void {
  const onCurrent = (act: (card: Card) => void) => () => deck.current && act(deck.current);
  useKeys({
    j: () => deck.move(1),
    ArrowDown: () => deck.move(1),
    k: () => deck.move(-1),
    ArrowUp: () => deck.move(-1),
    a: () => ask('Approve'),
    x: () => ask('Kill'),
    d: dismiss,
    D: () => ask('Dismiss'),
    u: undo,
    n: () => deck.load(),
    s: onCurrent((card) => deck.select([card], !deck.selected.has(card.id))),
    S: () => deck.select(deck.rows, true),
    w: onCurrent(({ id }) => location.assign(whyHref(id))),
    o: onCurrent(({ url }) => {
      const link = safeLink(url);
      if (link) open(link, '_blank', 'noopener,noreferrer');
    }),
    Escape() {
      deck.select(deck.rows, false);
      close();
    },
  });
}

/** Its height never changes, so what appears in it moves no card. */
function ListHead() {
  const { rows, selected, total, news, error } = deck;
  return (
    <div class="list-head">
      <label class="pick">
        <input
          type="checkbox"
          aria-label="Select all that are listed"
          disabled={rows.length === 0}
          checked={selected.size > 0}
          indeterminate={selected.size > 0 && selected.size < rows.length}
          onChange={() => deck.select(rows, selected.size === 0)}
        />
      </label>
      <span class="count">
        {total !== null && plural(total, 'card')}
        {error && rows.length > 0 && `, not up to date: ${error}`}
      </span>
      {news > 0 && (
        <button type="button" class="chip" onClick={() => deck.load()}>
          Show {number(news)} new <kbd>n</kbd>
        </button>
      )}
      {undoable.length > 0 && (
        <button type="button" class="quiet" onClick={undo}>
          Undo <kbd>u</kbd>
        </button>
      )}
    </div>
  );
}
