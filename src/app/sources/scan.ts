import { scanEvents } from '../../../topology/topics.js';
import { readScanEvent } from '../../events/intake/index.js';
import type { Verdict } from '../../events/verdict.js';
import { UsageError } from '../../runtime/errors.js';
import type { Position } from '../../runtime/schema/fields.js';
import { FOREVER_MS, iso, SECOND_MS } from '../../runtime/time.js';
import { ingest } from '../../signals/ingest.js';
import { triage } from '../../signals/triage.js';
import { sourceGates } from '../../sources/stage.js';
import { findVerdicts, verdictsOn } from '../../views/verdicts.js';
import { append, untilApplied } from '../append.js';
import type { WaitOptions } from '../decide.js';
import { type RunOptions, type RunReport, run } from '../run.js';
import { asUsage, type Session } from '../session.js';
import { syncSettings } from '../settings.js';
import { sourceNamed } from './names.js';
import { isInManifest, sources } from './status.js';

export interface Permission {
  source: string;
  isAdmitted: boolean;
  gate: string | null;
  reason: string | null;
  /** For a dropped request. Null if no time is in sight. */
  nextAllowedAt: string | null;
}

export interface SourceScan extends Permission {
  failure: string | null;
  signals: number;
  queued: number;
}

export interface ScanOptions extends Pick<RunOptions, 'onProgress'> {
  /** Default: all of the manifest. */
  sources?: string[];
}

export interface ScanReport extends RunReport {
  scans: SourceScan[];
}

/** Under a steady load the stages never settle, and the answer must still come. */
const SETTLE_MS = 2 * SECOND_MS;

export async function mayScan(
  session: Session,
  source: string,
  { cycle, timeoutMs }: WaitOptions & { cycle?: string } = {},
): Promise<Permission> {
  const { org } = session;
  const request = asUsage(() => readScanEvent({ type: 'scan-request', org, source, cycle }, session.now()));
  await judgePastCycles(session);
  const [position] = (await append(session, scanEvents, [request])) as [Position];
  await untilApplied(session, sourceGates, position, scanEvents.route?.(request) ?? '', timeoutMs);
  const [verdict] = verdictsOn(await session.view.catchUp(), org, [{ at: request.at, position }]).values();
  if (!verdict) throw new UsageError('the request is published, but the sources stage has not judged it in time');
  return permissionOf(request.source, verdict);
}

export async function scan(session: Session, { sources: names, onProgress }: ScanOptions = {}): Promise<ScanReport> {
  const { org } = session;
  await judgePastCycles(session);
  const chosen = await choose(session, names ?? []);
  const atMs = session.now();
  const at = iso(atMs);
  const events = chosen.map((source) => ({ type: 'scan-request', source, at, cycle: at }));
  const report = await run(session, { events, onProgress });

  const store = await session.view.catchUp();
  const after = await sources(session);
  const scans = chosen.map((source): SourceScan => {
    const found = [...findVerdicts(store, org, { anyOf: { source: [source] }, sinceMs: atMs })];
    const verdict = found.find((each) => each.kind === 'source' && each.at === atMs) as Verdict;
    const permission = permissionOf(source, verdict);
    const signals = permission.isAdmitted ? found.filter(({ kind }) => kind === 'signal') : [];
    return {
      ...permission,
      failure: permission.isAdmitted ? sourceNamed(source, after).failure : null,
      signals: signals.length,
      queued: signals.filter(({ outcome }) => outcome === 'queued').length,
    };
  });
  return { ...report, scans };
}

/** So that a request meets the source's score as its earlier signals have left it. */
async function judgePastCycles(session: Session): Promise<void> {
  await syncSettings(session);
  await session.supervisor.drain([sourceGates, ingest, triage], { timeoutMs: SETTLE_MS });
}

async function choose(session: Session, names: string[]): Promise<string[]> {
  const all = await sources(session);
  if (names.length === 0 && !all.some(({ scanner }) => scanner))
    throw new UsageError('there is no source to scan; start with `sluice init` or `sluice sources add URL`');
  const chosen = names.length > 0 ? names.map((name) => sourceNamed(name, all)) : all.filter(isInManifest);
  const outside = chosen.find(({ scanner }) => !scanner);
  if (outside) throw new UsageError(`${outside.source} has no built-in scanner; add one with \`sluice sources add\``);
  return [...new Set(chosen.map(({ source }) => source))];
}

function permissionOf(source: string, { outcome, gate, reason, until }: Verdict): Permission {
  const nextAllowedAt = until === null || until === FOREVER_MS ? null : iso(until);
  return { source, isAdmitted: outcome === 'admitted', gate, reason, nextAllowedAt };
}
