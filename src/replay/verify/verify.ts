import { isDeepStrictEqual } from 'node:util';
import { STAGES } from '../../../topology/stages.js';
import { admitted, analyzed, boardQueue, candidates, probed, ranked, verdicts } from '../../../topology/topics.js';
import { UsageError } from '../../runtime/errors.js';
import type { LogRecord } from '../../runtime/log.js';
import { Partitioner } from '../../runtime/partitioner.js';
import type { Stage } from '../../runtime/stage.js';
import { type Count, receipts } from '../../runtime/system-topics.js';
import { Consumer } from '../../runtime/task/consumer.js';
import { Tally } from '../../runtime/task/tally.js';
import type { Topic } from '../../runtime/topic.js';
import { Recording, type RecordingParts } from '../history/recording.js';
import { Retake } from '../history/retake.js';
import { isTrimmed } from '../history/trimmed.js';
import { Scratch } from '../simulation/scratch.js';
import { type Found, Output } from './output.js';

/** Outputs that stay in the partition of the one task that writes them, so that their order can be checked. */
const CHECKED: Topic[] = [verdicts, boardQueue, admitted, analyzed, candidates, probed, ranked];

export interface Mismatch extends Found {
  stage: string;
  partition: number;
}

export interface Verification {
  /** What was rerun, by stage. */
  stages: Record<string, { commits: number; records: number; verdicts: number; outputs: number }>;
  /** The first, by stage and then by partition. */
  difference: Mismatch | null;
}

/** Reruns every task of every org from nothing, on the input that its receipts name, in the order that they name it. */
export async function verify(parts: RecordingParts, onProgress?: (done: number, total: number) => void) {
  if (await isTrimmed(parts))
    throw new UsageError('retention has deleted the start of history, and a stage can be rerun only from its start');
  const { partitions } = parts.log;
  const result: Verification = { stages: {}, difference: null };
  for (const [index, stage] of STAGES.entries()) {
    const checked = (result.stages[stage.name] = { commits: 0, records: 0, verdicts: 0, outputs: 0 });
    for (let partition = 0; partition < partitions; partition++) {
      onProgress?.(index * partitions + partition, STAGES.length * partitions);
      // Every receipt's outputs lie within the ends that are taken after it.
      const recording = await Recording.open(parts, [receipts], CHECKED);
      const scratch = await Scratch.open(stage);
      try {
        const found = await rerun({ ...parts, stage, partition, recording, scratch, checked });
        if (found) return { ...result, difference: { stage: stage.name, partition, ...found } };
      } finally {
        await scratch.close();
        await recording.close();
      }
    }
  }
  return result;
}

interface Rerun extends RecordingParts {
  stage: Stage;
  partition: number;
  recording: Recording;
  scratch: Scratch;
  checked: Verification['stages'][string];
}

async function rerun(parts: Rerun): Promise<Found | null> {
  const { log, wire, stage, partition, recording, scratch, checked } = parts;
  const outputs = new Map(
    CHECKED.filter((each) => stage.outputs.includes(each)).map((each) => [
      each,
      new Output(recording, stage, partition, each),
    ]),
  );
  const tally = new Tally();
  const sink = {
    emit: (topic: Topic, event: unknown) => void outputs.get(topic)?.replayed.push(event),
    count: tally.add.bind(tally),
  };
  const partitioner = new Partitioner(log.partitions);
  const consumer = new Consumer({ stage, partition, partitioner, wire, state: scratch.state, sink });
  const tapes = new Map(
    stage.inputs.map((input) => {
      const unpack = (record: LogRecord) => consumer.unpack(input, record);
      return [input.topic.name, { input, tape: new Retake(recording.tape(input.topic, partition), unpack) }];
    }),
  );

  for await (const { event: receipt, record } of recording.receiptsOf(stage.name, partition)) {
    for (const range of receipt.ranges) {
      const { input, tape } = tapes.get(range.topic) ?? {};
      if (!input || !tape) return { topic: receipts.name, offset: record.offset, recorded: receipt, replayed: null };
      for await (const items of tape.itemsIn(range)) {
        await consumer.process(input, items);
        await scratch.after(items.length);
        for (const output of outputs.values()) {
          checked[output.topic === verdicts ? 'verdicts' : 'outputs'] += output.replayed.length;
          const found = await output.compare();
          if (found) return found;
        }
      }
    }
    const counts = firstUnequal(receipt.counts, tally.take());
    if (counts) return { topic: receipts.name, offset: record.offset, ...counts };
    checked.commits++;
  }
  for (const { tape } of tapes.values()) checked.records += tape.records;

  for (const output of outputs.values()) {
    const found = await output.leftOver();
    if (found && !(await hasMovedOn(parts))) return found;
  }
  return null;
}

/** A task that is running may have committed since its receipts were listed. Then its last outputs prove nothing. */
async function hasMovedOn(parts: Rerun): Promise<boolean> {
  const { stage, partition } = parts;
  const later = await Recording.open(parts, [receipts]);
  try {
    const known = parts.recording.endOf(receipts, partition);
    for await (const { record } of later.receiptsOf(stage.name, partition)) if (record.offset >= known) return true;
    return false;
  } finally {
    await later.close();
  }
}

function firstUnequal(recorded: Count[], replayed: Count[]): Pick<Found, 'recorded' | 'replayed'> | null {
  for (let index = 0; index < Math.max(recorded.length, replayed.length); index++) {
    const pair = { recorded: recorded[index] ?? null, replayed: replayed[index] ?? null };
    if (!isDeepStrictEqual(pair.recorded, pair.replayed)) return pair;
  }
  return null;
}
