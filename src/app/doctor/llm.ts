import { type Check, type Patient, skipped } from './check.js';

export function llmChecks({ config: { llm }, env, stop }: Patient): Check[] {
  if (!llm) return [skipped('LLM', 'none is configured, so cards are unanalysed')];
  return [{ name: 'LLM', run: async () => (await import('../../services/llm/models.js')).checkModels(llm, env, stop) }];
}
