import { UsageError } from '../errors.js';
import type { Log } from '../log.js';
import { appendStamp, newLogId, readStamp } from '../stamp.js';
import { pause } from '../waiting.js';
import type { LogFiles, Seal } from './log-files.js';
import { type MovedTopic, TopicCopy } from './topic-copy.js';

export interface Move {
  source: LogFiles;
  /** What makes the source's calls unique. The target goes on using it. */
  callsId: string;
  /** It has one partition. */
  target: Log;
  /** The options that name the target, for messages. */
  to: string;
  stages: string[];
  topics: MovedTopic[];
  onProgress?(done: number, total: number): void;
}

/**
 * Copies a log to another, offset for offset, so that every stored position still holds and no step runs again. The
 * source is sealed first, which makes what is copied a fixed sequence: after a crash, each topic's end in the target
 * says where to go on. Stages refuse the target until the last stamp. Gives how many records the target holds.
 */
export async function moveLog(move: Move): Promise<number> {
  const { source, target, topics, callsId, to } = move;
  const names = topics.map(({ name }) => name);
  const earlier = source.note<Seal>('seal');
  const stamp = await readStamp(target);
  const isResumed = earlier !== undefined && earlier.id === stamp?.id;
  if (!isResumed) {
    if (earlier?.isDone) source.refuseIfSealed();
    const ends = await target.ends(names);
    const used = names.filter((name) => ends[name]?.some((end) => end > 0));
    if (used.length > 0)
      throw new UsageError(`the target already has events, in ${used.join(', ')}: use a new --prefix`);
    for (const stage of move.stages)
      if (await target.isOwned(stage)) throw new UsageError('Sluice is running on the target: stop it before the move');
  }

  const id = isResumed ? earlier.id : newLogId();
  if (!isResumed) {
    source.setNote('seal', { id, to, isDone: false } satisfies Seal);
    await appendStamp(target, { id, move: { callsId, isDone: false } });
  }
  if (!isResumed || !stamp.move?.isDone) {
    await copyTopics(move);
    await appendStamp(target, { id, move: { callsId, isDone: true } });
  }
  source.setNote('seal', { id, to, isDone: true } satisfies Seal);
  return Object.values(await target.ends(names)).reduce((sum, [end = 0]) => sum + end, 0);
}

/**
 * The target dates each record afresh, and backtests order the tasks by the dates of their inputs. So inputs are copied
 * in the order that they were written, across topics.
 */
async function copyTopics({ source, target, topics, onProgress }: Move): Promise<void> {
  const ends = await target.ends(topics.map(({ name }) => name));
  const total = topics.reduce((sum, { name }) => sum + source.bytes(name), 0);
  let done = 0;
  const onCopied = (bytes: number) => {
    done = Math.min(total, done + bytes);
    onProgress?.(done, total);
  };
  const copies = topics.map((topic) => new TopicCopy(source, target, topic, ends[topic.name]?.[0] ?? 0, onCopied));
  const inputs = copies.filter(({ topic }) => topic.isInput);
  for (;;) {
    const [first, second] = inputs.filter(({ nextMs }) => nextMs < Infinity).sort((a, b) => a.nextMs - b.nextMs);
    if (!first || !second) break;
    await first.copyUpTo(second.nextMs);
    // Dates are in whole milliseconds.
    await pause(1);
  }
  for (const copy of [...inputs, ...copies.filter(({ topic }) => !topic.isInput)]) await copy.finish();
}
