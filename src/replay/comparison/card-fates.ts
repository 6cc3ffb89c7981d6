import type { CardStatus } from '../../events/card.js';
import type { Verdict } from '../../events/verdict.js';
import { ADJUDICATED } from '../../signals/gates/adjudicated.js';
import { blocklist } from '../../signals/gates/blocklist.js';
import { KILL_LIST } from '../../signals/gates/kill-list.js';
import type { Advice, DecidedExample, Fates } from '../report.js';
import { type Block, type CardFinder, exampleOf } from './differences.js';
import { adviceOn, effectOf, type Review, type Reviews } from './reviews.js';
import type { Scans } from './scans.js';

const MOST_EXAMPLES = 100;

export interface Loss extends Block, Pick<Verdict, 'at' | 'source'> {
  /** The signal never came, because its scan was refused. */
  isUnscanned: boolean;
}

interface Absence extends Loss {
  /** It came again afterwards, and was stopped by a decision that nobody would have made. */
  isBack: boolean;
}

/** Asks of each card that the board decided: under this policy, would it have been waiting there at that moment? */
export class CardFates {
  /** The baseline's cards whose latest turn on the board this policy has not matched, by id. */
  private readonly losses = new Map<string, Loss>();
  private readonly absences = new Map<Review, Absence>();
  private readonly absentSubjects = new Map<string | null, Absence>();
  private readonly marked = new Set<Review>();

  constructor(
    private readonly reviews: Reviews,
    private readonly scans: Scans,
  ) {}

  lose(card: string, loss: Loss): void {
    this.losses.set(card, loss);
  }

  /** This policy has queued the card, or another that stands for the same thing. */
  show(card: string | null): void {
    if (card !== null) this.losses.delete(card);
  }

  noteDrop({ gate, subject }: Verdict): void {
    const absence = (gate === KILL_LIST || gate === ADJUDICATED) && this.absentSubjects.get(subject);
    // The blocklist would have stopped it again.
    if (absence && absence.gate !== blocklist.name) absence.isBack = true;
  }

  /** Takes this policy's own verdict on a decision. */
  noteDecision(verdict: Verdict): void {
    const review = this.reviews.at(verdict.position.offset);
    if (!review) return;
    const { pendingSince, lookedKilled } = effectOf(verdict);
    const loss = this.losses.get(review.card);
    if (!loss || (pendingSince !== null && verdict.card === review.card)) {
      if (lookedKilled) this.marked.add(review);
      return;
    }
    const absence = { ...loss, isBack: false };
    this.absences.set(review, absence);
    this.absentSubjects.set(review.subject, absence);
  }

  advice(): Advice {
    const shown = this.reviews.standing().filter((review) => !this.absences.has(review));
    return adviceOn(shown, (review) => this.marked.has(review));
  }

  async report(status: CardStatus, find: CardFinder): Promise<Fates> {
    const decided = this.reviews.standing().filter((review) => review.status === status);
    const fates: Fates = { decided: decided.length, kept: 0, dropped: 0, merged: 0, unknown: 0, examples: [] };
    for (const review of decided) {
      const absence = this.absences.get(review);
      const fate = absence && this.fateOf(review, absence);
      fates[fate ?? 'kept']++;
      if (!absence || !fate || fates.examples.length === MOST_EXAMPLES) continue;
      const example = await exampleOf({ ...review, ...absence }, absence, find);
      fates.examples.push({ ...example, decision: review.decisions.at(-1) as string, fate });
    }
    return fates;
  }

  private fateOf(review: Review, { card, isUnscanned, isBack, source, at }: Absence): DecidedExample['fate'] {
    if (card !== null && card !== review.card) return 'merged';
    // Its own card was closed by an earlier decision, which would have gone on stopping it.
    if (card !== null) return 'dropped';
    return isBack || (isUnscanned && this.scans.isScannedAfter(source, at)) ? 'unknown' : 'dropped';
  }
}
