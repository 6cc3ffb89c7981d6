import { hash } from 'node:crypto';
import { shownOf } from '../../analysis/prompt.js';
import type { Admitted, Analyzed } from '../../events/analysis.js';

type Ticket = Pick<Admitted, 'position' | 'isBacklog'>;

export interface Answer extends Pick<Analyzed, 'analysis' | 'unanalysed' | 'model' | 'cost' | 'isCached'> {
  /** Where it lies in `analyzed`. */
  offset: number;
  /** Its content was paid for twice, as when two signals were at the LLM together, or the prompt had changed. */
  isPaidAgain: boolean;
}

/** Names each request for analysis: by its signal, and by how often that was asked about before. */
export class Requests {
  private readonly counts = new Map<string, number>();

  next({ position, isBacklog }: Ticket): string {
    const key = `${position.partition} ${position.offset} ${isBacklog}`;
    const count = this.counts.get(key) ?? 0;
    this.counts.set(key, count + 1);
    return count === 0 ? key : `${key} ${count}`;
  }
}

export function contentKeyOf(admitted: Admitted): string {
  return hash('sha256', JSON.stringify(shownOf(admitted)), 'base64');
}

/** What the LLM said in the recorded run. Note every answer first, and then every request. */
export class Answers {
  /** The calls that they took, and the tokens. */
  readonly bill = { calls: 0, tokens: 0 };
  /** Null for a request that is still waiting. */
  readonly byRequest = new Map<string, Answer | null>();
  readonly byContent = new Map<string, Answer>();
  private readonly answered = new Requests();
  private readonly asked = new Requests();

  noteAnswer(analyzed: Analyzed, offset: number): void {
    const { unanalysed, model, cost, isCached } = analyzed;
    // No gate reads a brief, and it is most of an answer's size.
    const analysis = analyzed.analysis && { ...analyzed.analysis, brief: null };
    const answer = { analysis, unanalysed, model, cost, isCached, offset, isPaidAgain: false };
    this.byRequest.set(this.answered.next(analyzed), answer);
    if (!isCached) this.bill.tokens += cost.tokens;
  }

  noteRequest(admitted: Admitted): void {
    const request = this.asked.next(admitted);
    const answer = this.byRequest.get(request);
    if (!answer) this.byRequest.set(request, null);
    if (!answer?.analysis || answer.isCached) return;
    const key = contentKeyOf(admitted);
    answer.isPaidAgain = this.byContent.has(key);
    this.byContent.set(key, answer);
  }
}
