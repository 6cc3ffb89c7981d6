import { FREE } from '../../analysis/llm/cost.js';
import type { Admitted, Analyzed } from '../../events/analysis.js';
import type { Figures } from '../comparison/figures.js';
import { type Answers, contentKeyOf, Requests } from '../history/answers.js';

const UNKNOWN = { analysis: null, unanalysed: 'history has no analysis', model: null, cost: FREE, isCached: false };

/** Stands in for the analyze stage under one policy: gives recorded answers, and counts what they cost. */
export class Meter {
  private readonly requests = new Requests();
  private readonly paidFor = new Set<string>();

  constructor(
    private readonly answers: Answers,
    private readonly figures: Figures,
  ) {}

  /** With the answer comes its offset, if the recorded run made this very request. */
  ask(admitted: Admitted): { analyzed: Analyzed; offset: number | undefined } {
    const { org, card, position, isBacklog, at } = admitted;
    const own = this.answers.byRequest.get(this.requests.next(admitted));
    const key = contentKeyOf(admitted);
    const { analysis, unanalysed, model, cost } = own ?? this.answers.byContent.get(key) ?? UNKNOWN;

    const isCached = analysis !== null && this.paidFor.has(key) && !own?.isPaidAgain;
    if (analysis) this.paidFor.add(key);
    const ending = isCached ? 'cached' : analysis ? 'analysed' : own ? 'unanalysed' : 'unknown';
    this.figures.addAnalysis(at, ending, isCached ? FREE : cost);
    return {
      analyzed: { org, card, position, isBacklog, analysis, unanalysed, model, cost, isCached },
      offset: own === null ? Number.MAX_SAFE_INTEGER : own?.offset,
    };
  }
}
