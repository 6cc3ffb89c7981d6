import { killDecisions } from '../../../topology/topics.js';
import type { Verdict } from '../../events/verdict.js';
import type { Position } from '../../runtime/schema/fields.js';
import { ByPosition } from '../history/by-position.js';
import { Figures, type Span } from './figures.js';
import { Reviews } from './reviews.js';

export interface Outcome extends Pick<Verdict, 'gate' | 'reason'> {
  /** It was dropped, and then given a card by hand. */
  isReadmitted: boolean;
}

/** The side that others are compared with. Of a signal it keeps only a shared outcome and a card id. */
export class Baseline {
  readonly figures: Figures;
  readonly reviews: Reviews;
  signalCount = 0;
  private readonly outcomes = new ByPosition<Outcome>();
  private readonly cards = new ByPosition<string | null>();
  private readonly known = new Map<string | null, Map<string | null, Outcome>>();
  private readonly requests = new Map<string, Verdict[]>();
  private readonly subjects = new Map<number, string | null>();

  constructor(span: Span) {
    this.figures = new Figures(span);
    this.reviews = new Reviews(span);
  }

  /** `task` is the partition of the task that reached the verdict. */
  add(verdict: Verdict, task: number): void {
    const { kind, position, gate, reason } = verdict;
    this.figures.addVerdict(verdict);
    if (kind === 'signal') {
      this.signalCount++;
      // Partitions are read in turn, so a readmission may be met before the drop that it overrules.
      const earlier = this.outcomes.get(position);
      if (earlier?.gate !== null) this.cards.set(position, verdict.card);
      this.outcomes.set(
        position,
        earlier ? { gate: earlier.gate && gate, reason, isReadmitted: true } : this.shared(verdict),
      );
    } else if (kind === 'source') {
      const key = requestKey(position, task);
      this.requests.set(key, [...(this.requests.get(key) ?? []), verdict]);
    } else if (position.topic === killDecisions.name) {
      this.subjects.set(position.offset, verdict.subject);
      this.reviews.add(verdict);
    }
  }

  get hasScanRequests(): boolean {
    return this.requests.size > 0;
  }

  outcomeOf(signal: Position): Outcome | undefined {
    return this.outcomes.get(signal);
  }

  /** The card that the signal opened, or was listed on. */
  cardOf(signal: Position): string | null {
    return this.cards.get(signal) ?? null;
  }

  /** One task's verdicts on a scan request, or on the sources that were due at a tick. */
  requestsAt(position: Position, task: number): Verdict[] {
    return this.requests.get(requestKey(position, task)) ?? [];
  }

  /** What a decision turned out to be about. */
  subjectOf(decision: Position): string | null {
    return this.subjects.get(decision.offset) ?? null;
  }

  private shared({ gate, reason }: Verdict): Outcome {
    let byReason = this.known.get(gate);
    if (!byReason) this.known.set(gate, (byReason = new Map()));
    let outcome = byReason.get(reason);
    if (!outcome) byReason.set(reason, (outcome = { gate, reason, isReadmitted: false }));
    return outcome;
  }
}

function requestKey({ topic, partition, offset }: Position, task: number): string {
  return `${task} ${topic} ${partition} ${offset}`;
}
