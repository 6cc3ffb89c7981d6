import type { Config } from '../../config/config.js';
import type { CallContext, Performer } from '../../runtime/environment.js';
import { attempted } from '../../services/attempt.js';
import type { GitHub } from '../../services/github/client.js';
import type { AnswerOf, Attempted, Calls, RequestTo } from '../../source-map/calls.js';
import type { Target } from '../../source-map/probe/scan.js';
import { planQuestion, rankQuestion } from '../../source-map/questions.js';
import type { Outside } from '../performers.js';

/** For the calls whose clients do not retry by themselves. */
const RETRIED = { retries: 2 };

type Performers = {
  [Name in keyof Calls]: (request: RequestTo<Name>, context: CallContext) => Promise<AnswerOf<Name>>;
};

/** Each loads its library when it is first called. */
export function mapPerformers(
  { config, env, now }: Outside,
  configOf: (org: string) => Config | undefined,
): Record<string, Performer> {
  const llm = () => import('../../services/llm/index.js');
  const repos = () => import('../../services/github/repos.js');
  const bigQuery = () => import('../../services/bigquery/index.js');

  async function askGitHub<Value>(
    stop: AbortSignal,
    ask: (github: GitHub) => Promise<Value>,
  ): Promise<Attempted<Value>> {
    const { createGitHub, githubToken } = await import('../../services/github/client.js');
    return attempted(() => ask(createGitHub(config.github, env, { stop })), stop, { secrets: [githubToken(env)] });
  }

  async function eachRepo<Value>(
    targets: Target[],
    stop: AbortSignal,
    ask: (github: GitHub, repo: string) => Promise<Value>,
  ) {
    const answers = [];
    for (const { index, repo } of targets)
      answers.push({ index, ...(await askGitHub(stop, (github) => ask(github, repo))) });
    return answers;
  }

  const performers: Performers = {
    'map-site': ({ url }, { stop }) =>
      attempted(async () => (await import('../../services/site.js')).readSite(url, stop), stop, RETRIED),
    'map-plan': async (request, { stop }) =>
      (await llm()).askLlm(configOf(request.org)?.llm, planQuestion(request), stop, env),
    'map-rank': async (request, { stop }) =>
      (await llm()).askLlm(configOf(request.org)?.llm, rankQuestion(request), stop, env),
    'map-search': ({ query, limit, provenance }, { stop }) =>
      askGitHub(stop, async (github) => (await repos()).searchRepos(github, query, limit, provenance)),
    'map-lookup': async ({ targets }, { stop }) => eachRepo(targets, stop, (await repos()).lookUpRepo),
    'map-stars': ({ targets, from, to }, { stop }) =>
      eachRepo(targets, stop, async (github, repo) => (await repos()).starsGained(github, repo, from, to)),
    async 'map-events'(request, { stop }) {
      const { probeByRest } = await import('../../services/github/rest-probe.js');
      return eachRepo(request.targets, stop, (github, repo) => probeByRest(github, repo, request, now()));
    },
    async 'map-archive'(request, { stop }) {
      const { scanArchive } = await import('../../services/archive/index.js');
      return attempted(() => scanArchive(request.folder, request, stop), stop, RETRIED);
    },
    'map-dry-run': (request, { stop }) =>
      attempted(async () => (await bigQuery()).dryRun(configOf(request.org)?.map.bigquery, request), stop, RETRIED),
    'map-bigquery': (request, { id, stop }) =>
      attempted(
        async () => (await bigQuery()).scanBigQuery(configOf(request.org)?.map.bigquery, request, id, stop),
        stop,
        RETRIED,
      ),
  };
  return performers as unknown as Record<string, Performer>;
}
