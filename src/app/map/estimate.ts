import type { Policy } from '../../../topology/policies.js';
import { type Cost, costOf, likelyTokens, promptBytesOf, scaled, sumOf } from '../../analysis/llm/cost.js';
import type { Question } from '../../analysis/llm/question.js';
import { type MapConfig, mapSettingsFrom } from '../../config/source-map.js';
import type { ProbeKind } from '../../events/candidate.js';
import { UsageError } from '../../runtime/errors.js';
import { attempted } from '../../services/attempt.js';
import { MOST_CANDIDATES } from '../../source-map/facts.js';
import { capRefusal, usdFor } from '../../source-map/probe/bytes.js';
import { MOST_OWNERS, MOST_TERMS, planQuestion, RANK_BATCH, rankQuestion } from '../../source-map/questions.js';
import { searchesOf } from '../../source-map/stages/retrieve.js';
import { policyIn } from '../policy.js';
import type { Session } from '../session.js';
import { type LocalInputs, type MapBuildInput, type Prepared, prepareBuild } from './input.js';

/** Rough sizes, in tokens. */
const LIKELY = { site: 2000, plan: 600, repoIn: 60, repoOut: 110 };

export interface BuildEstimate {
  /** If every search is full, no repo is found twice, and none is prefiltered. */
  mostCandidates: number;
  probe: ProbeKind;
  llm: Cost & { calls: number };
  /** From a dry run. `refusal` says that it is over the daily cap on its own. */
  bigQuery: { bytes: number; usd: number; refusal: string | null } | null;
}

export async function estimateMapBuild(
  session: Session,
  input: MapBuildInput = {},
  local: LocalInputs = {},
): Promise<BuildEstimate> {
  const prepared = await prepareBuild(session, input, local);
  const { config, view, org, now } = session;
  const { brief, given } = prepared;
  const names = (count: number) => Array.from({ length: count }, (_, index) => `${index}`);
  const fullPlan = { product: '', searchTerms: names(MOST_TERMS), owners: names(MOST_OWNERS), nicheTags: [] };
  const searches = searchesOf({ brief, plan: fullPlan }, given.length > 0).length;
  const mostCandidates = Math.min(MOST_CANDIDATES, given.length + searches * brief.resultsPerQuery);
  const usesBigQuery = brief.probe === 'bigquery' && brief.basedOn === null;
  return {
    mostCandidates,
    probe: brief.probe,
    llm: llmCost(session, prepared, mostCandidates),
    bigQuery: usesBigQuery ? await bigQueryCost(config.map, policyIn(await view.catchUp(), org), now()) : null,
  };
}

function llmCost({ config }: Session, { brief }: Prepared, repos: number): BuildEstimate['llm'] {
  const { planModels, rankModels, site } = brief;
  const cost = (question: Question, more: number, output: number) =>
    costOf(question.model, likelyTokens(promptBytesOf(question)) + more, output, config.llm?.prices ?? {});
  const costs = planModels
    ? [cost(planQuestion({ brief, models: planModels, siteText: null }), site ? LIKELY.site : 0, LIKELY.plan)]
    : [];
  const batches = rankModels ? Math.ceil(repos / RANK_BATCH) : 0;
  const calls = costs.length + batches;
  if (rankModels) {
    const question = rankQuestion({
      brief,
      models: rankModels,
      plan: { product: '', searchTerms: [], owners: [], nicheTags: [] },
      repos: [],
    });
    const size = repos / batches;
    costs.push(scaled(cost(question, LIKELY.plan + size * LIKELY.repoIn, size * LIKELY.repoOut), batches));
  }
  const { tokens, unpricedTokens, usd } = sumOf(costs);
  return { calls, tokens: Math.round(tokens), unpricedTokens: Math.round(unpricedTokens), usd };
}

/** The days and columns set the cost, and the repos do not. */
export async function bigQueryCost(map: MapConfig, { mapProbe }: Policy, nowMs: number) {
  const { dryRun } = await import('../../services/bigquery/index.js');
  const targets = [1, null].map((repoId, index) => ({ index, repo: 'any/repo', repoId }));
  const scan = { targets, ...mapProbe, endsAt: nowMs };
  const { value: bytes, failure } = await attempted(() => dryRun(map.bigquery, scan), new AbortController().signal);
  if (failure !== null) throw new UsageError(`BigQuery's dry run failed: ${failure}`);
  const { dailyBytes } = mapSettingsFrom(map);
  return { bytes, usd: usdFor(bytes), refusal: capRefusal(bytes, dailyBytes, dailyBytes) };
}
