import { type AnalysisRequest, questionOf } from '../../analysis/dispatch.js';
import type { Reply } from '../../analysis/llm/reply.js';
import { analysesIn } from '../../analysis/prompt.js';
import type { LlmConfig } from '../../config/llm.js';
import type { Analysis } from '../../events/signal.js';
import type { Variables } from './client.js';
import { askLlm } from './index.js';

export async function performAnalysis(
  config: LlmConfig | undefined,
  request: AnalysisRequest,
  stop: AbortSignal,
  variables?: Variables,
): Promise<Reply<Analysis[]>> {
  const reply = await askLlm(config, questionOf(request), stop, variables);
  return reply.failure ? reply : { ...reply, value: analysesIn(reply.value) };
}
