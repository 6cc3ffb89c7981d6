import { UsageError } from '../errors.js';
import type { Log, NewRecord } from '../log.js';
import { appendStamp, newLogId, readStamp } from '../stamp.js';
import { FOREVER_MS } from '../time.js';
import { BATCH_BYTES, roomFor } from './batch.js';
import type { LogFiles, Seal } from './log-files.js';

/** Stands where retention or compaction has left no record, so that the next record keeps its offset. */
const FILLER: NewRecord = { key: '!gap', value: null };
/** Little enough that Kafka takes it as one batch, which needs no transaction and so leaves no marker. */
const APPEND_BYTES = BATCH_BYTES / 2;

export interface MovedTopic {
  name: string;
  isCompacted: boolean;
  /** Something stores its offsets, so each record must land at the one that it has. */
  keepsOffsets: boolean;
  /** Gives a value as the target should hold it. */
  convert(value: Buffer): Buffer;
}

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
    const total = names.reduce((sum, name) => sum + source.bytes(name), 0);
    let done = 0;
    for (const topic of topics) {
      await copyTopic(move, topic, (bytes) => move.onProgress?.(Math.min(total, (done += bytes)), total));
    }
    await appendStamp(target, { id, move: { callsId, isDone: true } });
  }
  source.setNote('seal', { id, to, isDone: true } satisfies Seal);
  return Object.values(await target.ends(names)).reduce((sum, [end = 0]) => sum + end, 0);
}

async function copyTopic({ source, target }: Move, topic: MovedTopic, onRead: (bytes: number) => void): Promise<void> {
  const { name } = topic;
  const [copied = 0] = (await target.ends([name]))[name] ?? [];
  let [records, bytes, count]: [NewRecord[], number, number] = [[], 0, 0];
  const flush = async () => {
    const [end] = records.length > 0 ? await target.append([{ topic: name, partition: 0, records }]) : [count];
    if (end !== count || count < copied)
      throw new UsageError(`something else has written to ${name} during the move: run it again with a new --prefix`);
    onRead(bytes);
    [records, bytes] = [[], 0];
  };
  for (const record of sequenceOf(source, topic)) {
    if (count >= copied) {
      if (bytes + roomFor(record) > APPEND_BYTES) await flush();
      records.push(record);
      bytes += roomFor(record);
    }
    count++;
  }
  await flush();
  const start = source.read(name, 0).records[0]?.offset ?? count;
  if (!topic.isCompacted && start > 0) await target.trim([{ topic: name, partition: 0, from: start }], FOREVER_MS);
}

/** What the target's topic will hold, from its first offset. */
function* sequenceOf(source: LogFiles, { name, keepsOffsets, convert }: MovedTopic): Generator<NewRecord> {
  const end = source.end(name);
  let count = 0;
  for (let from = 0; from < end; ) {
    const page = source.read(name, from);
    for (const { offset, key, value } of page.records) {
      for (; keepsOffsets && count < offset; count++) yield FILLER;
      yield { key, value: value && convert(value) };
      count++;
    }
    from = page.next;
  }
  for (; keepsOffsets && count < end; count++) yield FILLER;
}
