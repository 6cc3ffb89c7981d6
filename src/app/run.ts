import { BUSY_STAGES, STAGES, stageNamed } from '../../topology/stages.js';
import type { Observation } from '../runtime/environment.js';
import type { Lag } from '../runtime/lag.js';
import type { Stage } from '../runtime/stage.js';
import { sumOf, type Totals, totalsByOrg } from '../views/counts.js';
import { sendDeliveries, syncDecisions } from './deliver.js';
import { type Funnel, funnelOf } from './funnel.js';
import { applyPolicy, type PolicyChoice } from './policy.js';
import { type EventFile, type EventInput, openFiles, type Progress, publishEvents, publishOpened } from './publish.js';
import { type Publication, Publisher } from './publisher.js';
import type { Session } from './session.js';
import { syncSettings } from './settings.js';
import { upkeep } from './upkeep.js';

export interface StartOptions {
  /** Becomes the policy in force. */
  policy?: PolicyChoice;
  /** Default: all. */
  stages?: string[];
}

export interface RunOptions extends StartOptions {
  files?: EventFile[];
  /** Published after the files. */
  events?: EventInput[];
  onProgress?(progress: Progress): void;
}

export interface RunReport extends Funnel, Pick<Publication, 'rejections' | 'resumed'> {}

/** From about this much input, threads repay their start. */
const BULK_BYTES = 512 * 1024;
const BULK_EVENTS = 10_000;
/** With less input than this, a run should end at once. */
const BRIEF_BYTES = 8 * 1024;
/** About the size of a signal. */
const EVENT_BYTES = 200;

/** Checks the options, logs the policy and the settings, and tidies up after earlier runs. Gives the stages to run. */
export async function prepareStages(
  session: Session,
  { policy, stages }: StartOptions,
  isBrief = true,
): Promise<Stage[]> {
  const chosen = stages?.length ? [...new Set(stages.map(stageNamed))] : STAGES;
  if (policy !== undefined) await applyPolicy(session, policy);
  await syncSettings(session);
  await upkeep(session, { isBrief });
  return chosen;
}

export async function run(session: Session, options: RunOptions = {}): Promise<RunReport> {
  const { supervisor, placement, view, observers } = session;
  const { events = [], onProgress } = options;
  const files = await openFiles(session, options.files ?? []);
  const bytes = files.reduce((sum, { size }) => sum + (size ?? 0), events.length * EVENT_BYTES);
  // With no input it is a scan, or works off a backlog, and may be of any size.
  const isBrief = files.length + events.length > 0 && bytes < BRIEF_BYTES;
  const stages = await prepareStages(session, options, isBrief);
  const before = await totalsNow(session);

  if (bytes > BULK_BYTES) {
    placement.expectsLoad = true;
    for (const stage of BUSY_STAGES) if (stages.includes(stage)) supervisor.start(stage, true);
  }
  const progress = new DrainProgress(onProgress);
  const onLag = (lags: Lag[]) => {
    placement.expectsLoad ||= lags.some(({ total }) => total > BULK_EVENTS);
  };
  const settle = async () => void (await supervisor.drain(stages, { onProgress: onLag }));
  const publisher = await Publisher.open(session, settle);
  const observer = (observation: Observation) => progress.observe(observation);
  observers.add(observer);
  try {
    await syncDecisions(session, stages);
    const finish = await publishOpened(session, publisher, files, onProgress);
    await publishEvents(session, publisher, events);
    await supervisor.drain(stages, {
      async onProgress(lags) {
        onLag(lags);
        progress.report(lags);
        // While other threads run the busy stages, this one can keep the view level.
        if (placement.expectsLoad) await view.catchUp();
      },
    });
    await sendDeliveries(session, stages);
    const funnel = funnelOf(sumOf([await totalsNow(session), before], (index) => (index === 0 ? 1 : -1)));
    await finish();
    const { rejections, resumed } = publisher.result;
    return { ...funnel, rejected: funnel.rejected + publisher.rejectedBefore, rejections, resumed };
  } finally {
    observers.delete(observer);
  }
}

/** Of all orgs: a file may hold several. */
async function totalsNow({ view }: Session): Promise<Totals> {
  return sumOf(totalsByOrg(await view.catchUp()).map(({ totals }) => totals));
}

/** Offsets differ in weight from topic to topic, so each stage counts for the same share. */
class DrainProgress {
  private readonly most = new Map<Stage, number>();

  constructor(private readonly onProgress?: (progress: Progress) => void) {}

  observe(observation: Observation): void {
    if (observation.type === 'restoring')
      this.onProgress?.({ phase: 'restoring', done: observation.done, total: observation.total });
  }

  report(lags: Lag[]): void {
    const busy = lags.filter(({ stage }) => BUSY_STAGES.includes(stage));
    let done = 0;
    for (const { stage, total } of busy) {
      const most = Math.max(total, this.most.get(stage) ?? 1);
      this.most.set(stage, most);
      done += 1 - total / most;
    }
    this.onProgress?.({ phase: 'processing', done, total: busy.length });
  }
}
