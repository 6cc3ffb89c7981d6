import { settingsFrom } from '../config/config.js';
import { EVENT_COLUMNS, type UserEvent } from '../events/intake/index.js';
import { readRows } from '../files/rows.js';
import type { Entrant, Question } from '../replay/question.js';
import type { ReplayReport } from '../replay/report.js';
import type { Verification } from '../replay/verify/verify.js';
import { UsageError } from '../runtime/errors.js';
import type { Span } from '../runtime/time.js';
import { entrantsOf, type Sweep } from './entrants.js';
import { loadConfig, type SluiceOptions } from './options.js';
import { loadPolicy, type PolicyChoice, policy } from './policy.js';
import { countedReads, type EventFile, type OpenedFile, openFiles, type Progress } from './publish.js';
import { eventReader, MOST_LISTED, type Publication } from './publisher.js';
import { orgOf, type Session } from './session.js';

interface Watched {
  onProgress?(progress: Progress): void;
  stop?: AbortSignal;
}

export interface ReplayOptions extends Span, Watched {
  /** In force throughout. With neither this nor a sweep, history is replayed under its own policies. */
  policy?: PolicyChoice;
  /** Varies one setting of `policy`, or else of the policy in force. */
  sweep?: Sweep;
}

export interface FileReplayOptions extends ReplayOptions, Pick<SluiceOptions, 'org' | 'config'> {
  files: EventFile[];
  /** What stands in for the policy in force. Default: `default`. */
  baseline?: PolicyChoice;
}

export interface FileReplayReport extends ReplayReport, Pick<Publication, 'rejected' | 'rejections'> {
  /** Events of other orgs, which were left out. */
  ofOtherOrgs: number;
}

const NEVER = new AbortController().signal;
const AS_RECORDED = { name: 'replayed', policy: null, changes: [] };

export async function replay(session: Session, options: ReplayOptions = {}): Promise<ReplayReport> {
  const { log, wire, org } = session;
  const { stop = NEVER, onProgress } = options;
  const entrants = await entrantsOf(await policy(session), options.policy, options.sweep);
  const question = questionOf(org, entrants.length > 0 ? entrants : [AS_RECORDED], options);
  const { backtestLog } = await import('../replay/backtest.js');
  return backtestLog({ log, wire, stop }, { ...question, onProgress: processing(onProgress) });
}

export async function verify(
  { log, wire }: Session,
  { stop = NEVER, onProgress }: Watched = {},
): Promise<Verification> {
  return (await import('../replay/verify/verify.js')).verify({ log, wire, stop }, processing(onProgress));
}

/** As `replay`, on event files. It needs no log, and makes none. */
export async function replayFiles(options: FileReplayOptions): Promise<FileReplayReport> {
  const { org } = orgOf(options.org);
  const { baseline: choice = 'default' } = options;
  const baseline = { name: typeof choice === 'string' ? choice : 'baseline', policy: await loadPolicy(choice) };
  const entrants = await entrantsOf(baseline.policy, options.policy, options.sweep);
  if (entrants.length === 0) throw new UsageError('to replay files, give a policy or a sweep to try on them');
  const question = questionOf(org, entrants, options);
  const settings = settingsFrom((await loadConfig(options.config)).config);
  const left: LeftOut = { rejected: 0, rejections: [], ofOtherOrgs: 0 };
  const events = eventsIn(await openFiles({ org }, options.files), org, left, options);
  const { backtestEvents } = await import('../replay/backtest.js');
  return { ...(await backtestEvents({ events, settings, baseline }, question)), ...left };
}

function questionOf(org: string, entrants: Entrant[], options: ReplayOptions): Question {
  const { sinceMs = -Infinity, untilMs = Infinity, sweep } = options;
  if (sinceMs > untilMs) throw new UsageError('the span ends before it starts');
  return { org, span: { sinceMs, untilMs }, entrants, sweptKey: sweep?.key ?? null };
}

function processing(onProgress: Watched['onProgress']) {
  return (done: number, total: number) => onProgress?.({ phase: 'processing', done, total });
}

type LeftOut = Omit<FileReplayReport, keyof ReplayReport>;

async function* eventsIn(files: OpenedFile[], org: string, left: LeftOut, { onProgress, stop }: Watched) {
  const nowMs = Date.now();
  const counted = countedReads(files, onProgress);
  for (const file of files) {
    const { name } = file;
    const eventIn = eventReader(org);
    // A row with no time takes its file's, so that replaying it again gives the same report.
    const writtenMs = Math.min(Math.floor(file.modifiedMs ?? nowMs), nowMs);
    for await (const rows of readRows(counted(file), { name, columns: EVENT_COLUMNS })) {
      stop?.throwIfAborted();
      const events: UserEvent[] = [];
      for (const row of rows) {
        const dated = eventIn(row, writtenMs);
        // A file's own time may be wrong, so only the clock can refuse a row as being in the future.
        const read = typeof dated === 'string' ? eventIn(row, nowMs) : dated;
        if (typeof read === 'string') {
          if (left.rejected++ < MOST_LISTED) left.rejections.push({ file: name, line: row.line, cause: read });
        } else if (read.event.org !== org) left.ofOtherOrgs++;
        else events.push(read);
      }
      yield events;
    }
  }
}
