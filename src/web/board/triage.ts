import { plural } from '../../runtime/figures.js';
import { type Card, call, type Input, type Output } from '../api.js';
import { moment } from '../format.js';
import { complain, toast } from '../parts/toast.js';
import { deck, MOST_CARDS } from './deck.js';

export type Choice = Omit<Input<'POST /api/decisions'>, 'subject' | 'decision'> & { decision: string };
type Result = Output<'POST /api/decisions'>;

/** A card that this tab decided, and where that decision lies in the log, once that is known. */
interface Made {
  card: Card;
  offset?: number;
}

/** Each entry is one act of the user's, however many cards it took. */
export const undoable: Made[][] = [];

addEventListener('beforeunload', (event) => deck.inFlight.size > 0 && event.preventDefault());

export const nameOf = (cards: Card[]) =>
  cards.length === 1 ? `“${cards[0]?.title ?? cards[0]?.subject}”` : plural(cards.length, 'card');
const latestOffsetOf = (card?: Card) => card?.decisions.at(-1)?.offset;

/** The cards leave a list of pending ones at once, and come back if the server does not take the decision. */
export function decide(targets: Card[], choice: Choice): void {
  const cards = targets.slice(0, MOST_CARDS);
  if (cards.length === 0) return;
  for (const { id } of cards) deck.inFlight.add(id);
  if (deck.query?.statuses?.join() === 'pending') deck.hide(cards);
  deck.select(cards, false);
  deck.inTurn(async () => {
    const results = await send(cards, choice).catch((error) => complain(error, 'not confirmed: '));
    for (const { id } of cards) deck.inFlight.delete(id);
    deck.unhide(cards.filter((_, index) => (results?.[index]?.state ?? 'refused') === 'refused'));
    deck.refresh();
    if (results) await remember(cards, results, choice);
  });
}

export function undo(): void {
  deck.inTurn(async () => {
    const made = undoable.pop();
    if (!made) return toast.set({ text: 'There is nothing to undo.' });
    const cards = await takeBack(made).catch((error) => {
      undoable.push(made);
      complain(error, 'not confirmed: ');
    });
    if (!cards) return;
    deck.unhide(cards);
    deck.refresh();
    const left = made.length - cards.length;
    const lines = [
      cards.length > 0 && `Undid the decision on ${nameOf(cards)}.`,
      left > 0 && `Left alone: ${plural(left, 'card')} that someone has decided since.`,
    ];
    toast.set({ text: lines.filter(Boolean).join(' ') });
  });
}

/** UNDO cancels a card's latest decision, which by now may be a colleague's. Gives the cards where it was not. */
async function takeBack(made: Made[]): Promise<Card[]> {
  const ids = made.map(({ card }) => card.id);
  const latest = new Map((await deck.fetch(ids)).map((card) => [card.id, latestOffsetOf(card)]));
  const cards = made.flatMap(({ card, offset }) =>
    offset === undefined || offset === latest.get(card.id) ? card : [],
  );
  // Last first, because killing a repo also decides the cards that belong to it.
  await send(cards.toReversed(), { decision: 'UNDO' });
  await deck.fetch(ids);
  return cards;
}

async function send(cards: Card[], choice: Choice): Promise<Result[]> {
  const decisions = cards.map(({ id }) => ({ ...choice, subject: id }));
  return (await call('POST /api/decisions/bulk', { decisions })).results;
}

async function remember(cards: Card[], results: Result[], { decision }: Choice): Promise<void> {
  const taken = cards.filter((_, index) => results[index]?.state !== 'refused');
  const refusal = results.find(({ state }) => state === 'refused')?.refusal;
  if (taken.length === 0) return complain(refusal, 'refused: ');

  const made: Made[] = taken.map((card) => ({ card }));
  undoable.push(made);
  const isApplied = results.every(({ state }) => state !== 'published');
  const until = results.find((result) => result.blockedUntil)?.blockedUntil;
  const others = results.reduce((sum, { otherCards = 0 }) => sum + otherCards, 0);
  const lines = [
    `${{ KILL: 'Killed', DISMISS: 'Dismissed' }[decision] ?? `Approved (${decision})`} ${nameOf(taken)}.`,
    until && `Blocked ${until === 'forever' ? until : `until ${moment(until)}`}.`,
    others > 0 && `Also closed: ${plural(others, 'card')} of the same repo.`,
    refusal && `Not all were taken: ${refusal}.`,
    !isApplied && 'It takes effect as soon as triage gets to it.',
  ];
  toast.set({ text: lines.filter(Boolean).join(' '), undo });
  const decided = isApplied ? await deck.fetch(taken.map(({ id }) => id)) : [];
  for (const each of made) each.offset = latestOffsetOf(decided.find(({ id }) => id === each.card.id));
}
