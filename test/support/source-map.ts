import { archiveOf, background, crowd, idOf, NOW } from './archive.js';
import { completion, type LlmCall, startFakeLlm } from './fake-llm.js';
import { serveOnLoopback } from './loopback.js';

export const PLAN = {
  product: 'A made-up support desk.',
  searchTerms: ['support desk'],
  owners: [],
  nicheTags: [
    { slug: 'support-teams', description: 'They answer customers.' },
    { slug: 'security-teams', description: 'They scan things.' },
  ],
};

export const isPlanCall = ({ data }: LlmCall) => !JSON.parse(data).repos;
export const reposAsked = (calls: LlmCall[]) =>
  calls.flatMap(({ data }) => JSON.parse(data).repos?.map(({ repo }) => repo) ?? []);

/** Plans, and finds every repo a good fit, but for what `judge` says of it. */
export function answerAsMapper(call: LlmCall, judge: (repo: string, call: LlmCall) => object | undefined = () => ({})) {
  if (isPlanCall(call)) return completion(PLAN);
  const repos = reposAsked([call]).map((repo) => ({
    repo,
    evidenceText: `People on ${repo} run support.`,
    evidenceUrl: `https://github.com/${repo}`,
    category: 'adjacent',
    nicheTags: ['support-teams'],
    rollup: null,
    isAntiPattern: false,
    isContent: false,
    categoryFit: 0.7,
    audienceFit: 0.8,
    ...judge(repo, call),
  }));
  return completion({ repos });
}

export const mapperLlm = (judge?: Parameters<typeof answerAsMapper>[1]) =>
  startFakeLlm((call) => answerAsMapper(call, judge));

/** A repo as GitHub's API gives it. */
export function repoItem(name: string, more: object = {}) {
  const pushed_at = new Date(NOW).toISOString();
  return {
    id: idOf(name.toLowerCase()),
    full_name: name,
    description: null,
    stargazers_count: 60,
    forks_count: 1,
    pushed_at,
    ...more,
  };
}

export const listed = (...repos: string[]) => repos.map((repo) => ({ repo }));

export async function byRepo(sluice, build?: string) {
  return Object.fromEntries((await sluice.showMap(build)).candidates.map((each) => [each.source, each]));
}

/** A config with which a build needs no outside service. The ranking waits for `release`. */
export async function heldMapConfig() {
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  const llm = await startFakeLlm(async (call) => {
    if (!isPlanCall(call)) await released;
    return answerAsMapper(call);
  });
  const archive = archiveOf(background(), [...crowd('acme/desk', 30, 9), ...crowd('acme/tiny', 4, 2)]);
  // A server goes on to scan what a build activates.
  const github = { baseUrl: (await serveOnLoopback(() => ({ status: 404 }))).url };
  const config = { icp: 'support teams', github, llm: llm.config, map: { product: PLAN.product, archive } };
  return { text: JSON.stringify(config), release, candidates: listed('acme/desk', 'acme/tiny', 'acme/awesome-desks') };
}
