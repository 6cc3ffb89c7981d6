import * as z from 'zod';
import { MapBuildInput } from '../../app/map/input.js';
import { ShownCandidate } from '../../app/map/show.js';
import type { Sluice } from '../../app/sluice.js';
import { Build } from '../../events/build.js';
import { MAP_DECISIONS } from '../../events/candidate.js';
import { hasText, limit, NotFound, operation } from './operation.js';

const ShownBuild = Build.meta({ id: 'Build', description: 'A build of the source map.' });
const id = z.string().min(1).describe("The build's id.");

/** A site is named only in the config: a caller must not choose an address for this machine to fetch. */
const BuildInput = MapBuildInput.omit({ site: true });

const MapChange = z.object({
  isApplied: z.boolean().describe('False if it is durable, but the map stage has not got to it yet.'),
  added: z.array(z.string()),
  removed: z.array(z.string()),
});

export const startBuild = operation({
  summary:
    'Start a build of the source map, which may cost money, and get its id at once. What is left out comes from the config.',
  input: BuildInput,
  output: z.object({
    id: z.string(),
    rejections: z
      .array(z.object({ line: z.int().nullable(), cause: z.string() }))
      .describe('Rows that were not candidates.'),
  }),
  run: (sluice, input) => sluice.startMapBuild(input),
});

export const estimateBuild = operation({
  summary: 'Tell what a build would cost. It spends nothing.',
  input: BuildInput,
  output: z.object({
    mostCandidates: z.int(),
    llm: z.object({
      calls: z.int(),
      tokens: z.number(),
      usd: z.number().describe('For the models that have a price.'),
    }),
    bigQuery: z.object({ bytes: z.number(), usd: z.number(), refusal: z.string().nullable() }).nullable(),
  }),
  run: (sluice, input) => sluice.estimateMapBuild(input),
});

export const builds = operation({
  summary: 'List the builds, newest first.',
  input: z.strictObject({ limit: limit(20, 1000) }),
  output: z.object({ builds: z.array(ShownBuild) }),
  run: async (sluice, query) => ({ builds: (await sluice.mapBuilds()).slice(0, query.limit) }),
});

export async function buildWithId(sluice: Sluice, id: string) {
  const found = (await sluice.mapBuilds()).find((each) => each.id === id);
  if (!found) throw new NotFound('no build has that id');
  return found;
}

export const build = operation({
  summary: 'Tell how a build stands: its status, step, progress and cost.',
  input: z.strictObject({ id }),
  output: ShownBuild,
  run: (sluice, input) => buildWithId(sluice, input.id),
});

export const cancelBuild = operation({
  summary: 'Stop a build, and tell how it ended.',
  input: z.strictObject({ id }),
  output: ShownBuild,
  async run(sluice, input) {
    const before = await buildWithId(sluice, input.id);
    return (await sluice.cancelMapBuild(before.id)) ?? buildWithId(sluice, before.id);
  },
});

export const applyBuild = operation({
  summary: 'Make the map what a build chose, removals included. Applying an earlier build undoes it.',
  input: z.strictObject({ id }),
  output: MapChange,
  run: async (sluice, input) => sluice.applyMapBuild((await buildWithId(sluice, input.id)).id),
});

export const map = operation({
  summary: "Show a finished build's candidates, best first, with its views by niche tag.",
  input: z.strictObject({
    build: id.optional().describe('Default: the newest that is done, trials last.'),
    decision: z.enum(MAP_DECISIONS).optional().describe('`review` gives the review queue.'),
    search: z.string().default('').describe('Text in the repo, its description or the reason.'),
    limit: limit(200, 10_000),
  }),
  output: z.object({
    build: ShownBuild.nullable().describe('Null if no build has finished.'),
    counts: z.record(z.string(), z.int()).describe('All its candidates, by decision.'),
    candidates: z.array(ShownCandidate.meta({ id: 'Candidate' })),
    views: z.array(z.object({ slug: z.string(), description: z.string(), repos: z.array(z.string()) })),
    active: z.array(z.string()).describe('Every source on the map now, from this build or another.'),
  }),
  async run(sluice, query) {
    const { build = null, candidates = [], views = [], active = [] } = (await sluice.showMap(query.build)) ?? {};
    const counts = MAP_DECISIONS.map((each) => [each, candidates.filter(({ decision }) => decision === each).length]);
    const found = candidates.filter(
      ({ decision, repo, description, reason }) =>
        decision === (query.decision ?? decision) && hasText(query.search, repo, description, reason),
    );
    return { build, counts: Object.fromEntries(counts), candidates: found.slice(0, query.limit), views, active };
  },
});

export const review = operation({
  summary: 'Accept candidates onto the map, or reject them. That stands through later builds.',
  input: z.strictObject({
    repos: z.array(z.string()).min(1).max(500),
    decision: z.enum(['accept', 'reject']),
    build: id.optional().describe('Default: the newest that has the repo.'),
  }),
  output: MapChange,
  run: (sluice, input) => sluice.reviewMap(input.repos, input.decision, input.build),
});
