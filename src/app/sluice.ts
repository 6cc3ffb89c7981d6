import { analyze, estimateAnalysis } from './analyze.js';
import { publishBatch } from './batch.js';
import { board, cardsById, streamBoard } from './board.js';
import { changes } from './changes.js';
import { decide, decideMany, readmit } from './decide.js';
import { deliver } from './deliver.js';
import { exportTopic } from './export.js';
import { follow, sendTick } from './follow.js';
import { kills } from './kills.js';
import { MAP_OPERATIONS } from './map/index.js';
import type { SluiceOptions } from './options.js';
import { applyPolicy, diffPolicy, policy } from './policy.js';
import { publish, publishFiles } from './publish.js';
import { replay, verify } from './replay.js';
import { run } from './run.js';
import { closeSession, openSession, orgOf, type Session } from './session.js';
import { addSource, pinSource, removeSource, reviveSource } from './sources/curate.js';
import { mayScan, scan } from './sources/scan.js';
import { sources } from './sources/status.js';
import { orgs, stats } from './stats.js';
import { status } from './status.js';
import { timeline } from './timeline.js';
import { topology } from './topology.js';
import { retention, setRetention } from './upkeep.js';
import { verdicts, why } from './why.js';

/** All that Sluice does. The command line, the HTTP API and the MCP server are thin layers over these. */
const OPERATIONS = {
  /** Publishes files and events in order, processes until nothing is left, and reports that work. */
  run,
  /** Runs stages until `stop` is aborted. Only `close` is of use after that. */
  follow,
  /** Tells the stages the time, as `follow` does each minute. */
  tick: sendTick,
  /** Appends events together and durably, without processing them. */
  publish,
  /** Appends the events in files, without processing them. */
  publishFiles,
  /** Appends the bytes of a small file whole or not at all, and once for each idempotency key. */
  publishBatch,
  /** The best pending cards, or those that the query selects. */
  board,
  /** As `board`, in pages, for more cards than should be in memory at once. */
  streamBoard,
  /** Those of the cards that exist, whatever their status. */
  cardsById,
  /** Yields whenever queries may have new answers, until `stop` is aborted. */
  changes,
  /** Publishes a decision, and waits until it is in force. */
  decide,
  /** Publishes decisions together, and waits until all are in force. */
  decideMany,
  /** Gives a dropped or wrongly merged signal a card of its own. */
  readmit,
  /** Sends the pending cards that have no analysis to the LLM, best first, within the daily budget. */
  analyze,
  /** About what `analyze` would cost. */
  estimateAnalysis,
  /** Runs a round of every delivery, and says how each stands. */
  deliver,
  /** What happened to a URL, repo, card or source. */
  why,
  /** The latest verdicts behind one figure of the funnel. */
  verdicts,
  /** The funnel over all history, or a span of it. */
  stats,
  /** The funnel over time. */
  timeline,
  /** Whether each stage runs anywhere, and how far behind it is. */
  status,
  /** The orgs that have any history. */
  orgs,
  /** Active kills, their counts, and the auto-kill log. */
  kills,
  /** Each source's health, and its place in the scan manifest. */
  sources,
  /** Works out a source's kind, and adds it to the config file. */
  addSource,
  /** Takes a source out of the manifest, and out of the config file if it is there. */
  removeSource,
  /** Gives a source a score of 1 and a clean audit. */
  reviveSource,
  /** Exempts a source from auto-kill and pruning, or stops doing so. */
  pinSource,
  /** Scans now, through the source gates, and processes what is found. */
  scan,
  /** Asks the source gates for an outside scanner. An admission starts the cooldown. */
  mayScan,
  /** The policy in force. */
  policy,
  /** What applying a policy would change. */
  diffPolicy,
  /** Puts a policy in force: for the org if one was named, else for every org without its own. */
  applyPolicy,
  /** Tries a policy, or several values of one setting, on the org's history. It changes nothing. */
  replay,
  /** Reruns every stage on its recorded input, and gives the first thing that differs. */
  verify,
  /** A topic's events, a page at a time: of the org if one was named, else of all. */
  exportTopic,
  /** The stages and topics. Opening the log has created what was missing. */
  topology,
  /** How long old signals and verdicts are kept. */
  retention,
  /** Sets that for the whole log, and deletes what is older and settled. */
  setRetention,
  ...MAP_OPERATIONS,
};

type Bound<Operations> = {
  [Name in keyof Operations]: Operations[Name] extends (session: Session, ...rest: infer Rest) => infer Result
    ? (...rest: Rest) => Result
    : never;
};

export interface Sluice extends Bound<typeof OPERATIONS> {
  readonly org: string;
  /** The same log, for another org. Closing either closes both. */
  forOrg(org: string): Sluice;
  /** Lets running stages commit, and frees the log. */
  close(): Promise<void>;
}

export async function openSluice(options: SluiceOptions = {}): Promise<Sluice> {
  const session = await openSession(options);
  let closing: Promise<void> | undefined;
  return sluiceOf(session, () => (closing ??= closeSession(session)));
}

function sluiceOf(session: Session, close: Sluice['close']): Sluice {
  const bound = Object.entries<(session: Session, ...rest: never[]) => unknown>(OPERATIONS).map(([name, operation]) => [
    name,
    operation.bind(null, session),
  ]);
  return {
    ...(Object.fromEntries(bound) as Bound<typeof OPERATIONS>),
    org: session.org,
    // A config is one org's: it must not become another's settings.
    forOrg: (org) =>
      sluiceOf({ ...session, ...orgOf(org), hasConfig: session.hasConfig && org === session.org }, close),
    close,
  };
}
