import { crc32c } from '@node-rs/crc32';
import type { NewRecord } from '../log.js';
import { AT, BATCH_BYTES, IS_TRANSACTIONAL, MAGIC } from './batch-layout.js';
import type { ProducerId } from './protocol.js';

/** Records with their header still blank. */
export interface Batch {
  /** Its bytes, starting with the whole header. */
  parts: Buffer[];
  size: number;
  count: number;
}

/** A value of this size is sent from where it lies, and not copied. */
const LARGE_BYTES = 8 * 1024;

const isLarge = (value: Buffer | null): value is Buffer => lengthOf(value) >= LARGE_BYTES;

const lengthOf = (field: Buffer | string | null) =>
  field === null ? -1 : typeof field === 'string' ? Buffer.byteLength(field) : field.length;

const zigzag = (value: number) => (value << 1) ^ (value >> 31);

const varintBytes = (value: number) => ((38 - Math.clz32(zigzag(value) | 1)) / 7) | 0;

const fieldBytes = (length: number) => varintBytes(length) + Math.max(length, 0);

/** Three of the bytes are zeros: the attributes, the timestamp's delta and the number of headers. */
const bodyBytes = (index: number, keyLength: number, valueLength: number) =>
  3 + varintBytes(index) + fieldBytes(keyLength) + fieldBytes(valueLength);

function writeVarint(bytes: Buffer, start: number, value: number): number {
  let at = start;
  let rest = zigzag(value);
  for (; rest >= 0x80; rest >>>= 7) bytes[at++] = rest | 0x80;
  bytes[at] = rest;
  return at + 1;
}

function writeField(bytes: Buffer, start: number, field: Buffer | string | null, length: number): number {
  const at = writeVarint(bytes, start, length);
  if (field === null) return at;
  if (typeof field === 'string') bytes.write(field, at);
  else bytes.set(field, at);
  return at + length;
}

/** Splits records into batches, in order. */
export function writeBatches(records: NewRecord[]): Batch[] {
  const keyLengths = records.map((record) => lengthOf(record.key));
  const batches: Batch[] = [];
  for (let first = 0; first < records.length; ) {
    let [count, size, largeBytes] = [0, AT.records as number, 0];
    for (; first + count < records.length; count++) {
      const { value } = records[first + count] as NewRecord;
      const recordBytes = fieldBytes(bodyBytes(count, keyLengths[first + count] as number, lengthOf(value)));
      if (count > 0 && size + recordBytes > BATCH_BYTES) break;
      size += recordBytes;
      if (isLarge(value)) largeBytes += value.length;
    }
    const bytes = Buffer.allocUnsafe(size - largeBytes);
    const parts: Buffer[] = [];
    let cut = 0;
    for (let index = 0, at: number = AT.records; index < count; index++) {
      const { key, value } = records[first + index] as NewRecord;
      const keyLength = keyLengths[first + index] as number;
      const valueLength = lengthOf(value);
      at = writeVarint(bytes, at, bodyBytes(index, keyLength, valueLength));
      bytes[at++] = 0;
      bytes[at++] = 0;
      at = writeVarint(bytes, at, index);
      at = writeField(bytes, at, key, keyLength);
      at = writeField(bytes, at, isLarge(value) ? null : value, valueLength);
      if (isLarge(value)) {
        parts.push(bytes.subarray(cut, at), value);
        cut = at;
      }
      bytes[at++] = 0;
    }
    batches.push({ parts: [...parts, bytes.subarray(cut)], size, count });
    first += count;
  }
  return batches;
}

/** Fills in the header. The broker knows a resent batch by its producer and sequence, and appends it only once. */
export function seal(
  { parts, size, count }: Batch,
  producer: ProducerId,
  sequence: number,
  isTransactional: boolean,
): void {
  const [bytes, ...rest] = parts as [Buffer, ...Buffer[]];
  const now = BigInt(Date.now());
  bytes.writeBigInt64BE(0n, AT.baseOffset);
  bytes.writeInt32BE(size - AT.leaderEpoch, AT.length);
  bytes.writeInt32BE(-1, AT.leaderEpoch);
  bytes.writeInt8(MAGIC, AT.magic);
  bytes.writeInt16BE(isTransactional ? IS_TRANSACTIONAL : 0, AT.attributes);
  bytes.writeInt32BE(count - 1, AT.lastOffsetDelta);
  bytes.writeBigInt64BE(now, AT.firstTimestamp);
  bytes.writeBigInt64BE(now, AT.maxTimestamp);
  bytes.writeBigInt64BE(BigInt(producer.producerId), AT.producerId);
  bytes.writeInt16BE(producer.producerEpoch, AT.producerEpoch);
  bytes.writeInt32BE(sequence, AT.sequence);
  bytes.writeInt32BE(count, AT.count);
  const crc = rest.reduce((before, part) => crc32c(part, before), crc32c(bytes.subarray(AT.attributes)));
  bytes.writeUInt32BE(crc, AT.crc);
}
