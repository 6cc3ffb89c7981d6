/** Where each field of a record batch starts: https://kafka.apache.org/documentation/#recordbatch */
export const AT = {
  baseOffset: 0,
  length: 8,
  leaderEpoch: 12,
  magic: 16,
  crc: 17,
  attributes: 21,
  lastOffsetDelta: 23,
  firstTimestamp: 27,
  maxTimestamp: 35,
  producerId: 43,
  producerEpoch: 51,
  sequence: 53,
  count: 57,
  records: 61,
} as const;

export const MAGIC = 2;
export const CODEC_MASK = 0x07;
export const IS_TRANSACTIONAL = 0x10;
export const IS_CONTROL = 0x20;

/** The size of the batches that Sluice writes. One larger record gets a batch to itself. */
export const BATCH_BYTES = 1024 * 1024;
/** Whatever its size, a page costs a task two fetches. */
export const PAGE_BYTES = 3 * 1024 * 1024;
