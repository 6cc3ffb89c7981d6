import { resolve } from 'node:path';
import * as z from 'zod';
import { Config } from '../../config/config.js';
import { parseSettings } from '../../config/settings-file.js';
import type { Brief, Models, Plan } from '../../events/build.js';
import { PROBE_KINDS, RepoFacts } from '../../events/candidate.js';
import { UsageError } from '../../runtime/errors.js';
import type { DeadLetter } from '../../runtime/system-topics.js';
import { archiveFiles } from '../../services/archive/files.js';
import { OWNER } from '../../source-map/facts.js';
import { verdictsOf } from '../../views/map.js';
import type { EventFile } from '../publish.js';
import type { Session } from '../session.js';
import { readCandidates } from './candidates.js';
import { finishedBuild } from './show.js';

const text = (most: number) => z.string().trim().min(1).max(most);
const list = <Item extends z.ZodType>(item: Item) => z.array(item).max(100);
const owner = z
  .string()
  .trim()
  .toLowerCase()
  .overwrite((name) => name.replace(/^(?:@|(?:https?:\/\/)?github\.com\/)|\/$/g, ''))
  .regex(OWNER, 'expected a GitHub account such as acme');
const site = text(2000)
  .overwrite((url) => (url.includes('://') ? url : `https://${url}`))
  .regex(/^https?:\/\/[^\s/@]+(?:\/\S*)?$/i, 'expected an http or https URL, with no password');

/** It names no file of this machine, so it is fit to take from a web page. What it leaves out comes from the config. */
export const MapBuildInput = z
  .strictObject({
    product: text(10_000).describe('What the product does.'),
    site: site.describe("The product's web page."),
    icp: text(10_000).describe('The ideal customer.'),
    ownOwners: list(owner).describe("The customer's own GitHub accounts."),
    exclusions: list(text(300)).describe('Subjects to keep out, or repos as owner/repo or owner/*.'),
    queries: list(text(256)).describe("GitHub searches to run in place of the plan's."),
    owners: list(owner).describe("GitHub accounts whose repos to take, in place of the plan's searches."),
    candidates: z
      .array(z.record(z.string(), z.unknown()))
      .describe('Rows with `repo`, and perhaps `description`, `topics` and `stars`.'),
    probe: z.enum(PROBE_KINDS),
    planModel: text(200),
    rankModel: text(200),
    guidance: text(10_000).describe("Added to both steps' prompts."),
    basedOn: text(100).describe("Rank that build's candidates again, on its plan and figures. It is a trial."),
    isTrial: z.boolean().describe('Change no source.'),
  })
  .partial();
export type MapBuildInput = z.input<typeof MapBuildInput>;

/** What only a caller on this machine may name. */
export interface LocalInputs {
  candidatesFile?: EventFile;
  /** A folder of GH Archive files. */
  archive?: string;
}

export interface Prepared {
  brief: Brief;
  plan: Plan | null;
  given: RepoFacts[];
  rejections: DeadLetter[];
}

/** Checks all that can be checked before anything is logged or spent. */
export async function prepareBuild(session: Session, raw: MapBuildInput, local: LocalInputs): Promise<Prepared> {
  const config = session.hasConfig ? session.config : Config.parse({});
  const { product, site, ownOwners, exclusions, rollups, resultsPerQuery } = config.map;
  const stated = Object.fromEntries(Object.entries(raw).filter(([, value]) => value !== undefined));
  const input = parseSettings(
    MapBuildInput,
    { product, site, icp: config.icp, ownOwners, exclusions, ...stated },
    'the build',
  );
  const { githubToken } = await import('../../services/github/client.js');
  const asked = {
    hasToken: githubToken(session.env) !== undefined,
    rankModels: modelsFor(config, config.map.rank, input.rankModel),
    guidance: input.guidance ?? null,
  };
  if (input.basedOn !== undefined) return prepareAgain(session, input.basedOn, asked);

  const { given, rejections } = await readCandidates(session, input.candidates, local.candidatesFile);
  const brief: Brief = {
    product: input.product ?? null,
    site: input.site ?? null,
    icp: input.icp ?? null,
    ownOwners: input.ownOwners ?? [],
    exclusions: input.exclusions ?? [],
    queries: [...new Set(input.queries)],
    owners: input.owners ?? [],
    resultsPerQuery,
    ...(await probeFor(session, config, input.probe, local.archive, asked.hasToken)),
    planModels: modelsFor(config, config.map.plan, input.planModel),
    ...asked,
    rollups,
    basedOn: null,
    isTrial: input.isTrial ?? false,
  };
  if (given.length + brief.queries.length + brief.owners.length === 0) {
    if (!brief.planModels)
      throw new UsageError('give a query, an owner or candidates; planning the searches needs an llm in the config');
    if (!brief.product && !brief.site)
      throw new UsageError('describe the product or name its site, or give a query, an owner or candidates');
  }
  return { brief, plan: null, given, rejections };
}

async function prepareAgain(
  session: Session,
  id: string,
  asked: Pick<Brief, 'rankModels' | 'guidance'>,
): Promise<Prepared> {
  const store = await session.view.catchUp();
  const earlier = finishedBuild(store, session.org, id);
  const { rankModels, guidance } = asked;
  const planModels = earlier.plan ? null : rankModels;
  return {
    brief: {
      ...earlier.brief,
      queries: [],
      owners: [],
      planModels,
      rankModels,
      guidance,
      basedOn: earlier.id,
      isTrial: true,
    },
    plan: earlier.plan,
    given: verdictsOf(store, session.org, earlier.id).map((verdict) => {
      const facts = Object.keys(RepoFacts.shape).map((field) => [field, verdict[field as keyof RepoFacts]]);
      return Object.fromEntries(facts) as RepoFacts;
    }),
    rejections: [],
  };
}

/** A model that is named for one build has no fallback, so that an experiment measures only that model. */
function modelsFor({ llm }: Config, step: Config['map']['plan'], named: string | undefined): Models | null {
  if (!llm && named) throw new UsageError(`the model ${named} needs an llm in the config`);
  if (!llm) return null;
  const { model, fallback = null } = named ? { model: named, fallback: undefined } : (step ?? llm);
  return { model, fallback };
}

async function probeFor(
  { configFolder }: Session,
  { map }: Config,
  named: Brief['probe'] | undefined,
  folder: string | undefined,
  hasToken: boolean,
): Promise<Pick<Brief, 'probe' | 'archive'>> {
  const archive = folder === undefined ? map.archive && resolve(configFolder, map.archive) : resolve(folder);
  const probe = named ?? (archive ? 'archive' : map.bigquery ? 'bigquery' : 'rest');
  if (probe === 'archive') {
    if (!archive) throw new UsageError('name the folder of GH Archive files: --archive, or map.archive in the config');
    await archiveFiles(archive);
    return { probe, archive };
  }
  if (probe === 'bigquery' && !map.bigquery) throw new UsageError('BigQuery needs map.bigquery.project in the config');
  if (probe === 'rest' && !hasToken)
    throw new UsageError(
      'there is nothing to measure with: set GITHUB_TOKEN, give --archive DIR, or add map.bigquery to the config',
    );
  return { probe, archive: null };
}
