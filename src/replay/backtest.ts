import type { Policy } from '../../topology/policies.js';
import { signals } from '../../topology/topics.js';
import type { Settings } from '../config/config.js';
import type { UserEvent } from '../events/intake/index.js';
import { iso } from '../runtime/time.js';
import { Baseline } from './comparison/baseline.js';
import { RegatedMap } from './comparison/map.js';
import { recommend } from './comparison/recommend.js';
import { adviceOn } from './comparison/reviews.js';
import { Trial } from './comparison/trial.js';
import { fileHistory } from './history/file-history.js';
import type { History } from './history/history.js';
import { logHistory, openRecording } from './history/log-history.js';
import type { RecordingParts } from './history/recording.js';
import { isTrimmed } from './history/trimmed.js';
import type { Question } from './question.js';
import type { Candidate, ReplayReport } from './report.js';
import { Meter } from './simulation/meter.js';
import { Simulation } from './simulation/simulation.js';

/** Sets the entrants beside what the log recorded. */
export async function backtestLog(parts: RecordingParts, question: Question): Promise<ReplayReport> {
  const recording = await openRecording(parts);
  try {
    const recorded = new Baseline(question.span);
    const history = await logHistory(recording, question.org, recorded);
    if (!(await isTrimmed(parts))) return await compare(question, history, 'recorded', recorded);

    // The record was judged with a memory that no entrant can have, which would pass for a difference of policy.
    const baseline = new Baseline(question.span);
    const simulation = simulationOf(baseline, history, null, 1);
    await running([simulation], async () => {
      for await (const move of history.moves()) await simulation.play(move);
    });
    return { ...(await compare(question, history, 'baseline', baseline)), isTrimmed: true };
  } finally {
    await recording.close();
  }
}

export interface Events {
  events: AsyncIterable<UserEvent[]>;
  settings: Settings;
  baseline: { name: string; policy: Policy };
}

/** Sets the entrants beside another policy, on events that no log holds. */
export function backtestEvents({ events, settings, baseline: { name, policy } }: Events, question: Question) {
  const baseline = new Baseline(question.span);
  const history = fileHistory(question.org, settings, events);
  return compare(question, history, name, baseline, [
    simulationOf(baseline, history, policy, question.entrants.length + 1),
  ]);
}

function simulationOf(baseline: Baseline, history: History, policy: Policy | null, sharers: number): Simulation {
  const meter = new Meter(history.answers, baseline.figures);
  return new Simulation({ history, policy, meter, sharers, onVerdict: baseline.add.bind(baseline) });
}

/** History is read once, however many entrants there are. `leaders` make each move first, to fill the baseline. */
async function compare(
  { org, span, entrants, sweptKey, onProgress }: Question,
  history: History,
  name: string,
  baseline: Baseline,
  leaders: Simulation[] = [],
): Promise<ReplayReport> {
  const trials = entrants.map((entrant) => new Trial(entrant, history, baseline, entrants.length + leaders.length));
  const players = [...leaders, ...trials];
  const candidates: Candidate[] = [];
  await running([...leaders, ...trials.map(({ simulation }) => simulation)], async () => {
    let done = 0;
    for await (const move of history.moves()) {
      for (const player of players) await player.play(move);
      if ('items' in move && move.topic === signals) onProgress?.((done += move.items.length), baseline.signalCount);
    }
    for (const trial of trials) candidates.push(await trial.report());
  });

  const side = {
    name,
    ...baseline.figures.report(history.answers),
    map: new RegatedMap(history.mapVerdicts, span).figures(),
    lookalikes: adviceOn(baseline.reviews.standing(), ({ lookedKilled }) => lookedKilled),
  };
  const bound = (ms: number) => (Number.isFinite(ms) ? iso(ms) : null);
  const sweep = sweptKey === null ? null : recommend(sweptKey, side, candidates);
  const [since, until] = [bound(span.sinceMs), bound(span.untilMs)];
  return { org, since, until, isTrimmed: false, baseline: side, candidates, sweep };
}

async function running(simulations: Simulation[], work: () => Promise<void>): Promise<void> {
  try {
    for (const simulation of simulations) await simulation.start();
    await work();
  } finally {
    await Promise.all(simulations.map((simulation) => simulation.close()));
  }
}
