import { MAP_STAGES } from '../../../topology/stages.js';
import { control } from '../../../topology/topics.js';
import type { Control } from '../../events/control.js';
import { readRepoId } from '../../events/intake/links.js';
import { UsageError } from '../../runtime/errors.js';
import { choiceOf } from '../../source-map/members.js';
import { applyBuild, cancelBuild, reviewSource } from '../../source-map/orders.js';
import { map } from '../../source-map/stages/map.js';
import { sourceGates } from '../../sources/stage.js';
import { buildShelf, buildsOf, mappedShelf, mapVerdictShelf, verdictsOf } from '../../views/map.js';
import { append, untilApplied } from '../append.js';
import { asUsage, type Session } from '../session.js';
import { followMapBuild } from './build.js';
import { buildNamed, finishedBuild, type ShownBuild } from './show.js';

export interface MapChange {
  /** False if it is durable, but the map stage has not got to it yet. */
  isApplied: boolean;
  added: string[];
  removed: string[];
}

/** Each repo is taken from the named build, else from the newest that has it, trials last. */
export async function reviewMap(
  session: Session,
  repos: string[],
  decision: 'accept' | 'reject',
  build?: string,
): Promise<MapChange> {
  const { org, view } = session;
  const store = await view.catchUp();
  const all = buildsOf(store, org).sort((a, b) => +a.brief.isTrial - +b.brief.isTrial);
  const searched =
    build === undefined ? all.filter(({ status }) => status === 'done') : [finishedBuild(store, org, build)];
  const orders = repos.map((name) => {
    const repo = asUsage(() => readRepoId(name, 'repo'))?.toLowerCase() ?? '';
    const [verdict] = searched.flatMap(({ id }) => mapVerdictShelf.get(store, org, id, repo) ?? []);
    if (!verdict)
      throw new UsageError(`${name} is not a candidate of ${build === undefined ? 'any build' : `build ${build}`}`);
    return reviewSource.event(org, session.now(), { verdict, isAccepted: decision === 'accept' });
  });
  return change(session, orders);
}

export async function applyMapBuild(session: Session, id?: string): Promise<MapChange> {
  const { org, view } = session;
  const store = await view.catchUp();
  const { id: build } = finishedBuild(store, org, id);
  return change(session, [applyBuild.event(org, session.now(), { build, ...choiceOf(verdictsOf(store, org, build)) })]);
}

/** Gives the build as it ended, which may be done if it was nearly so. Null if none was running. */
export async function cancelMapBuild(session: Session, id?: string): Promise<ShownBuild | null> {
  const { org, view, supervisor } = session;
  const all = buildsOf(await view.catchUp([buildShelf]), org);
  const build = id === undefined ? all.find(({ status }) => status === 'running') : buildNamed(all, id);
  if (build?.status !== 'running') return null;
  await append(session, control, [cancelBuild.event(org, session.now(), { build: build.id })]);
  for (const stage of MAP_STAGES) supervisor.start(stage, true);
  return followMapBuild(session, build.id);
}

async function change(session: Session, orders: Control[]): Promise<MapChange> {
  const activeNow = async () => {
    const mapped = mappedShelf.list(await session.view.catchUp([mappedShelf]), session.org);
    return mapped.flatMap(({ source, isActive }) => (isActive ? source : []));
  };
  const before = await activeNow();
  const [last] = await append(session, control, orders);
  const isApplied = !last || (await untilApplied(session, map, last, session.org));
  if (isApplied) await session.supervisor.drain([sourceGates]);
  const after = await activeNow();
  const lacking = (some: string[], others: string[]) => some.filter((source) => !others.includes(source)).sort();
  return { isApplied, added: lacking(after, before), removed: lacking(before, after) };
}
