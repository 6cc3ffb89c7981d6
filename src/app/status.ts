import { STAGES, stageNamed } from '../../topology/stages.js';
import { lagOf } from '../runtime/lag.js';
import type { Session } from './session.js';

export interface StageStatus {
  stage: string;
  /** Whether any process runs it now. */
  isOwned: boolean;
  /** Offsets that it has not settled, by input topic, over all partitions. */
  lag: Record<string, number>;
}

export async function status({ log }: Session, stages?: string[]): Promise<StageStatus[]> {
  const lags = await lagOf(log, stages?.length ? [...new Set(stages.map(stageNamed))] : STAGES);
  return Promise.all(
    lags.map(async ({ stage: { name }, byTopic }) => ({ stage: name, isOwned: await log.isOwned(name), lag: byTopic })),
  );
}
