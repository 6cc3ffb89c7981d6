import { crc32c } from '@node-rs/crc32';
import type { LogRecord, Page } from '../log.js';
import { RecordView } from '../record-view.js';
import { AT, CODEC_MASK, IS_CONTROL, IS_TRANSACTIONAL, MAGIC, PAGE_BYTES } from './batch-layout.js';
import { inflate, MAX_INFLATED_BYTES, TooLarge } from './compression.js';
import { Unreachable } from './failures.js';

export interface AbortedTransaction {
  producerId: number;
  firstOffset: number;
}

const readLong = (bytes: Buffer, at: number) => bytes.readInt32BE(at) * 2 ** 32 + bytes.readUInt32BE(at + 4);

/**
 * The committed records at or after `from` in the batches of one fetch, whose last batch may be cut short.
 * Whole batches are kept or dropped, by their producer: no record's content can pass for a transaction marker.
 */
export async function readBatches(
  bytes: Buffer,
  from: number,
  aborted: AbortedTransaction[],
): Promise<Omit<Page, 'end'>> {
  // Brokers list transactions in the order that they were aborted, not begun.
  const upcoming = aborted.toSorted((a, b) => b.firstOffset - a.firstOffset);
  const abortedProducers = new Set<number>();
  const records: LogRecord[] = [];
  let next = from;
  for (let start = 0, pageBytes = 0; start + AT.records <= bytes.length && pageBytes < PAGE_BYTES; ) {
    const end = start + AT.leaderEpoch + bytes.readUInt32BE(start + AT.length);
    if (end > bytes.length) break;
    const batch = bytes.subarray(start, end);
    start = end;
    verify(batch);

    const attributes = batch.readInt16BE(AT.attributes);
    const producerId = readLong(batch, AT.producerId);
    // The header keeps its last offset even when compaction has emptied the batch.
    const lastOffset = readLong(batch, AT.baseOffset) + batch.readInt32BE(AT.lastOffsetDelta);
    for (let due = upcoming.at(-1); due && due.firstOffset <= lastOffset; due = upcoming.at(-1)) {
      abortedProducers.add(due.producerId);
      upcoming.pop();
    }
    if (attributes & IS_CONTROL) abortedProducers.delete(producerId);
    else if (!(attributes & IS_TRANSACTIONAL && abortedProducers.has(producerId))) {
      const codec = batch.readInt32BE(AT.count) > 0 ? attributes & CODEC_MASK : 0;
      pageBytes += codec
        ? await readCompressed(codec, batch, from, records)
        : readRecords(batch, batch.subarray(AT.records), from, records);
    }
    next = Math.max(next, lastOffset + 1);
  }
  return { records, next };
}

function verify(batch: Buffer): void {
  if (batch[AT.magic] !== MAGIC) throw new Error('Kafka sent records in a format older than version 0.11');
  if (batch.readUInt32BE(AT.crc) !== crc32c(batch.subarray(AT.attributes))) {
    // The broker checked it on arrival, so the network or this replica's disk is at fault: a later fetch may be sound.
    throw new Unreachable(`the batch at offset ${readLong(batch, AT.baseOffset)} fails its checksum`);
  }
}

async function readCompressed(codec: number, batch: Buffer, from: number, into: LogRecord[]): Promise<number> {
  try {
    return readRecords(batch, await inflate(codec, batch.subarray(AT.records)), from, into);
  } catch (error) {
    if (!(error instanceof TooLarge)) throw error;
    const count = batch.readInt32BE(AT.count);
    // No wire format accepts this text, so it becomes a dead letter that stands for the batch.
    const value = Buffer.from(`A compressed batch of ${count} records inflates past ${MAX_INFLATED_BYTES >> 20} MiB`);
    const offset = readLong(batch, AT.baseOffset);
    if (offset >= from) into.push({ offset, timestampMs: readLong(batch, AT.maxTimestamp), key: null, value });
    return value.length;
  }
}

/** Keys and values are views of `body`, not copies. Gives the number of bytes read. */
function readRecords(batch: Buffer, body: Buffer, from: number, into: LogRecord[]): number {
  const baseOffset = readLong(batch, AT.baseOffset);
  // Under LogAppendTime, which every topic must have, this is the time of all the batch's records.
  const source = { bytes: body.buffer, start: body.byteOffset, timestampMs: readLong(batch, AT.maxTimestamp) };
  let at = 0;

  const readVarint = () => {
    let zigzag = 0;
    for (let shift = 0, byte = 0x80; byte >= 0x80; shift += 7) {
      byte = body[at++] as number;
      zigzag |= (byte & 0x7f) << shift;
    }
    return (zigzag >>> 1) ^ -(zigzag & 1);
  };

  for (let left = batch.readInt32BE(AT.count); left > 0; left--) {
    const end = readVarint() + at;
    at++; // attributes
    readVarint(); // the producer's own timestamp
    const offset = baseOffset + readVarint();
    const keyBytes = readVarint();
    const keyAt = at;
    at += Math.max(0, keyBytes);
    const valueBytes = readVarint();
    if (offset >= from) into.push(new RecordView(offset, source, keyAt, keyBytes, at, valueBytes));
    at = end;
  }
  return body.length;
}
