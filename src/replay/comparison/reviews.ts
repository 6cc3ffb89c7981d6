import type { DecisionEffect } from '../../board/decide.js';
import type { CardStatus } from '../../events/card.js';
import type { Verdict } from '../../events/verdict.js';
import type { Advice } from '../report.js';
import { isWithin, type Span } from './figures.js';

/** A card that was waiting on the baseline's board, and the board's last word on it. */
export interface Review extends Pick<Verdict, 'url' | 'title'> {
  card: string;
  subject: string;
  /** The time of the signal that put it on the board. */
  at: string;
  /** Pending if the decision was undone. */
  status: CardStatus;
  /** The decisions made about it since, less those undone. */
  decisions: string[];
  lookedKilled: boolean;
}

export function effectOf({ details }: Verdict): DecisionEffect {
  return JSON.parse(details as string);
}

export class Reviews {
  /** By the offset of the decision that took the card off the board. */
  private readonly byOffset = new Map<number, Review>();
  private readonly latestOfCard = new Map<string, Review>();

  constructor(private readonly span: Span) {}

  add(verdict: Verdict): void {
    const { outcome, card, subject, url, title, position } = verdict;
    const { decision, status, pendingSince: at, lookedKilled } = effectOf(verdict);
    if (outcome !== 'applied' || card === null || subject === null || status === null) return;
    if (at !== null && decision !== 'UNDO') {
      const review = { card, subject, url, title, at, status, decisions: [], lookedKilled };
      this.byOffset.set(position.offset, review);
      this.latestOfCard.set(card, review);
    }
    const review = this.latestOfCard.get(card);
    if (!review) return;
    review.status = status;
    review.decisions = decision === 'UNDO' ? review.decisions.slice(0, -1) : [...review.decisions, decision];
  }

  at(offset: number): Review | undefined {
    return this.byOffset.get(offset);
  }

  /** The decided cards that came within the span, whenever they were decided. */
  standing(): Review[] {
    return [...this.byOffset.values()].filter(
      ({ decisions, at }) => decisions.length > 0 && isWithin(this.span, Date.parse(at)),
    );
  }
}

export function adviceOn(reviews: Review[], isMarked: (review: Review) => boolean): Advice {
  const count = (among: Review[], status: CardStatus) => among.filter((review) => review.status === status).length;
  const share = (part: number, whole: number) => (whole > 0 ? Math.round((part / whole) * 1000) / 1000 : null);
  const marked = reviews.filter(isMarked);
  const killed = count(marked, 'killed');
  return {
    marked: marked.length,
    killed,
    approved: count(marked, 'approved'),
    precision: share(killed, marked.length),
    recall: share(killed, count(reviews, 'killed')),
    killRate: share(count(reviews, 'killed'), reviews.length),
  };
}
