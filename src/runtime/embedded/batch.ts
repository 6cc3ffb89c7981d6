import type { LogRecord, NewRecord } from '../log.js';
import { RecordView } from '../record-view.js';

/*
 * A batch is records laid end to end. Each is its distance from the batch's first offset, its key's length and its
 * value's length (32 bits each, little-endian, -1 for null), then the key and the value.
 */
const RECORD_HEADER_BYTES = 12;
export const BATCH_BYTES = 1024 * 1024;

export interface EncodedBatch {
  bytes: Buffer;
  /** How many offsets it covers. */
  span: number;
}

export function encodeBatches(records: NewRecord[]): EncodedBatch[] {
  const batches: EncodedBatch[] = [];
  for (let first = 0; first < records.length; ) {
    let last = first;
    let room = 0;
    while (last < records.length && room < BATCH_BYTES) {
      room += roomFor(records[last++] as NewRecord);
    }
    batches.push({ bytes: encode(records.slice(first, last), room, (_, index) => index), span: last - first });
    first = last;
  }
  return batches;
}

/** One batch of records that keep the offsets they have, gaps and all. */
export function encodeSparse(records: LogRecord[], base: number): Buffer {
  const room = records.reduce((sum, record) => sum + roomFor(record), 0);
  return encode(records, room, ({ offset }) => offset - base);
}

/** The most bytes that a record can take: a string key takes three a character at most. */
export function roomFor({ key, value }: NewRecord): number {
  return RECORD_HEADER_BYTES + (typeof key === 'string' ? key.length * 3 : (key?.length ?? 0)) + (value?.length ?? 0);
}

function encode<Each extends NewRecord>(
  records: Each[],
  room: number,
  distanceOf: (record: Each, index: number) => number,
): Buffer {
  const bytes = Buffer.allocUnsafe(room);
  let at = 0;
  records.forEach((record, index) => {
    const { key, value } = record;
    const keyAt = at + RECORD_HEADER_BYTES;
    const keyBytes = key === null ? 0 : typeof key === 'string' ? bytes.write(key, keyAt) : key.copy(bytes, keyAt);
    bytes.writeInt32LE(distanceOf(record, index), at);
    bytes.writeInt32LE(key === null ? -1 : keyBytes, at + 4);
    bytes.writeInt32LE(value?.length ?? -1, at + 8);
    if (value) bytes.set(value, keyAt + keyBytes);
    at = keyAt + keyBytes + (value?.length ?? 0);
  });
  return bytes.subarray(0, at);
}

/** Adds the batch's records from offset `from` on. They share its bytes. */
export function decodeBatch(
  bytes: Buffer,
  base: number,
  timestampMs: number,
  from: number,
  records: LogRecord[],
): void {
  const source = { bytes: bytes.buffer, start: bytes.byteOffset, timestampMs };
  for (let at = 0; at < bytes.length; ) {
    const offset = base + bytes.readInt32LE(at);
    const keyBytes = bytes.readInt32LE(at + 4);
    const valueBytes = bytes.readInt32LE(at + 8);
    const keyAt = at + RECORD_HEADER_BYTES;
    const valueAt = keyAt + Math.max(0, keyBytes);
    at = valueAt + Math.max(0, valueBytes);
    if (offset >= from) records.push(new RecordView(offset, source, keyAt, keyBytes, valueAt, valueBytes));
  }
}
