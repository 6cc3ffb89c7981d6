import { type AnalysisRequest, questionOf } from '../../analysis/dispatch.js';
import type { Reply } from '../../analysis/llm/reply.js';
import { analysesIn } from '../../analysis/prompt.js';
import type { LlmConfig } from '../../config/llm.js';
import type { Analysis } from '../../events/signal.js';
import type { CallContext } from '../../runtime/environment.js';
import type { Logger } from '../../runtime/logger.js';
import type { Variables } from './client.js';
import { askLlm } from './index.js';

/** `configOf` gives this process's own LLM for an org, if it has one. */
export function analysisPerformer(
  configOf: (org: string) => LlmConfig | undefined,
  variables: Variables,
  logger: Logger,
) {
  let lastKind: string | undefined;
  return async (request: AnalysisRequest, { stop }: CallContext): Promise<Reply<Analysis[]>> => {
    const reply = await askLlm(configOf(request.org), questionOf(request), stop, variables);
    const { failure } = reply;
    // Many calls in flight meet the same failure. Once is enough to say so.
    if (failure && failure.kind !== lastKind) logger.warn({ cause: failure.reason }, 'a call to the LLM failed');
    lastKind = failure?.kind;
    return reply.failure ? reply : { ...reply, value: analysesIn(reply.value) };
  };
}
