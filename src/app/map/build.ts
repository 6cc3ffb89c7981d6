import { randomBytes } from 'node:crypto';
import { MAP_STAGES } from '../../../topology/stages.js';
import { buildRequests } from '../../../topology/topics.js';
import type { BuildRequest } from '../../events/build.js';
import type { Observation } from '../../runtime/environment.js';
import { groupBy } from '../../runtime/group-by.js';
import { type DeadLetter, deadLetters } from '../../runtime/system-topics.js';
import { inChunks } from '../../source-map/facts.js';
import { plan as planStage } from '../../source-map/stages/plan.js';
import { sourceGates } from '../../sources/stage.js';
import { cardsAt, rankCards } from '../../views/cards.js';
import { buildShelf, buildsOf, stepsOf } from '../../views/map.js';
import type { ViewStore } from '../../views/view-store.js';
import { append } from '../append.js';
import type { Session } from '../session.js';
import { syncSettings } from '../settings.js';
import { type LocalInputs, type MapBuildInput, prepareBuild } from './input.js';
import { buildNamed, type ShownBuild, showBuild } from './show.js';

const CANDIDATES_A_RECORD = 200;
/** The org's best cards are enough to tell which repos have paid. */
const MOST_OWN_CARDS = 5000;

export interface StartedBuild {
  id: string;
  /** The rows that were not candidates. They are dead letters. */
  rejections: Pick<DeadLetter, 'file' | 'line' | 'cause'>[];
}

export interface FollowBuildOptions {
  /** Hears of every step, and of progress within one. */
  onProgress?(build: ShownBuild): void;
}

export async function startMapBuild(
  session: Session,
  input: MapBuildInput = {},
  local: LocalInputs = {},
): Promise<StartedBuild> {
  const { brief, plan, given, rejections } = await prepareBuild(session, input, local);
  const { org, view, supervisor } = session;
  const id = randomBytes(5).toString('hex');
  const page = { org, build: id, at: session.now(), given: [], ownHits: [], brief: null, plan: null };
  const ownHits = ownHitsOf(await view.catchUp(), org);
  await syncSettings(session);
  await append(session, deadLetters, rejections);
  await append<BuildRequest>(session, buildRequests, [
    ...inChunks(given, CANDIDATES_A_RECORD).map((some) => ({ ...page, given: some })),
    { ...page, ownHits, brief, plan },
  ]);
  // The caller may not wait for the end, and what the build activates must still reach the manifest.
  for (const stage of [...MAP_STAGES, sourceGates]) supervisor.start(stage, true);
  // So that the id can be looked up at once.
  await supervisor.drain(MAP_STAGES, {
    until: async () => stepsOf(await view.catchUp([buildShelf]), org, id).length > 0,
  });
  return { id, rejections: rejections.map(({ file, line, cause }) => ({ file, line, cause })) };
}

export async function followMapBuild(
  session: Session,
  id?: string,
  { onProgress }: FollowBuildOptions = {},
): Promise<ShownBuild> {
  const { org, view, supervisor } = session;
  const all = buildsOf(await view.catchUp([buildShelf]), org);
  let build = buildNamed(all, id ?? all.find(({ status }) => status === 'running')?.id);
  const heard = new Set<string>();
  const hasEnded = async () => {
    for (build of stepsOf(await view.catchUp([buildShelf]), org, build.id)) {
      const state = `${build.step} ${build.done} ${build.total}`;
      if (build.status === 'running' && !heard.has(state)) onProgress?.(showBuild(build));
      heard.add(state);
    }
    return build.status !== 'running';
  };
  while (!(await hasEnded())) await supervisor.drain(MAP_STAGES, { until: hasEnded });
  if (build.status === 'done') await supervisor.drain([sourceGates]);
  return showBuild(build);
}

/** If the org's running build was left by a process that died, that one is finished instead, and `isResumed` says so. */
export async function buildMap(
  session: Session,
  input?: MapBuildInput,
  local?: LocalInputs,
  options?: FollowBuildOptions,
) {
  let runsHere = false;
  const observer = ({ type, stage, partition }: Observation) => {
    runsHere ||= type === 'running' && stage === planStage.name && partition === session.partitioner.of(session.org);
  };
  const running = buildsOf(await session.view.catchUp([buildShelf]), session.org).find(
    ({ status }) => status === 'running',
  );
  session.observers.add(observer);
  const { id, rejections } = await startMapBuild(session, input, local).finally(() =>
    session.observers.delete(observer),
  );
  const build = await followMapBuild(session, id, options);
  const isResumed = build.status === 'skipped' && running !== undefined && runsHere;
  return { ...(isResumed ? await followMapBuild(session, running.id, options) : build), isResumed, rejections };
}

function ownHitsOf(store: ViewStore, org: string): BuildRequest['ownHits'] {
  const rows = [
    ...rankCards(store, org, { statuses: ['approved'] }),
    ...rankCards(store, org, { statuses: ['pending'], minScore: Number.MIN_VALUE }),
  ];
  const byRepo = groupBy(cardsAt(store, org, rows.slice(0, MOST_OWN_CARDS)), ({ repo }) => repo);
  return [...byRepo].flatMap(([repo, cards]) => (repo === null ? [] : { repo, hits: cards.length }));
}
