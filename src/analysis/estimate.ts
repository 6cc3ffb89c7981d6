import type { LlmSettings } from '../config/llm.js';
import { type Cost, costOf, likelyTokens } from './llm/cost.js';
import { messagesOf } from './llm/question.js';
import { questionAbout, type Shown, shownOf } from './prompt.js';

/** A two-sentence brief, its tags and its scores. A reasoning model's thoughts come on top. */
const LIKELY_OUTPUT_TOKENS = 80;

/** About what analysing these signals would cost, in full calls with nothing cached. */
export function estimateOf(signals: Iterable<Shown>, icp: string, llm: LlmSettings): Cost {
  const { model, fallback, signalsPerCall, prices } = llm;
  let count = 0;
  let bytes = 0;
  for (const signal of signals) {
    count++;
    bytes += Buffer.byteLength(JSON.stringify(shownOf(signal)));
  }
  const bare = questionAbout([{ title: null, url: null, repo: null, content: null }], { icp, model, fallback });
  bytes += Math.ceil(count / signalsPerCall) * Buffer.byteLength(JSON.stringify(messagesOf(bare)));
  return costOf(model, likelyTokens(bytes), count * LIKELY_OUTPUT_TOKENS, prices);
}
