import { isDeepStrictEqual } from 'node:util';
import { bySource, control } from '../../../topology/topics.js';
import { parseSettings } from '../../config/settings-file.js';
import { SourceConfig } from '../../config/sources.js';
import { editSources, type SourcesEdit } from '../../config/sources-file.js';
import { UsageError } from '../../runtime/errors.js';
import type { Position } from '../../runtime/schema/fields.js';
import { type Curation, curate } from '../../sources/curation.js';
import { sourceGates } from '../../sources/stage.js';
import { append, untilApplied } from '../append.js';
import type { Session } from '../session.js';
import { syncSettings } from '../settings.js';
import { findSource, sourceNamed } from './names.js';
import { type SourceStatus, sources } from './status.js';
import { type SourceWish, workOut } from './work-out.js';

export async function addSource(session: Session, wish: SourceWish): Promise<SourceStatus> {
  const entry = await workOut(wish);
  const source = parseSettings(SourceConfig, entry, 'the source');
  const bare = (each: SourceConfig) => ({ ...each, name: '', cooldownHours: 0 });
  const isTwin = (each: SourceConfig) => isDeepStrictEqual(bare(each), bare(source));
  const hasTarget = source.kind !== 'github-repo' && source.kind !== 'outside';
  const twin = hasTarget ? session.config.sources.find(isTwin) : undefined;
  if (twin) throw new UsageError(`it is already listed, as ${twin.name}`);
  const namesake = findSource(source.name, await sources(session));
  if (namesake?.listedBy === 'config')
    throw new UsageError(`${namesake.source} is already listed${hasTarget ? '; give this one a --name' : ''}`);
  await changeConfig(session, { add: entry });
  return sourceNamed(source.name, await sources(session));
}

export async function removeSource(session: Session, name: string): Promise<SourceStatus> {
  const { source, listedBy } = sourceNamed(name, await sources(session));
  if (listedBy === 'config') await changeConfig(session, { remove: source });
  return order(session, source, 'remove');
}

export async function reviveSource(session: Session, name: string): Promise<SourceStatus> {
  return order(session, sourceNamed(name, await sources(session)).source, 'revive');
}

export async function pinSource(session: Session, name: string, isPinned = true): Promise<SourceStatus> {
  return order(session, sourceNamed(name, await sources(session)).source, isPinned ? 'pin' : 'unpin');
}

async function changeConfig(session: Session, edit: SourcesEdit): Promise<void> {
  if (session.isConfigInline || session.org !== session.configOrg)
    throw new UsageError(`the sources of ${session.org} can be changed only where its config file is in use`);
  session.config = await editSources(session.configPath, edit);
  session.hasConfig = true;
  await syncSettings(session);
}

async function order(session: Session, source: string, action: Curation): Promise<SourceStatus> {
  const { org } = session;
  const [position] = await append(session, control, [curate.event(org, session.now(), { source, action })]);
  if (!(await untilApplied(session, sourceGates, position as Position, bySource({ org, source }))))
    throw new UsageError('the change is published, but the sources stage has not applied it yet');
  return sourceNamed(source, await sources(session));
}
