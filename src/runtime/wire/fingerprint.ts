/** Avro's single-object encoding starts with these two bytes, then the schema's eight-byte fingerprint. */
export const SINGLE_OBJECT_MAGIC = 0xc301;
export const SINGLE_OBJECT_HEADER_BYTES = 10;

// CRC-64-AVRO in two 32-bit halves: BigInt would cost milliseconds at every start.
const EMPTY_HIGH = 0xc15d213a | 0;
const EMPTY_LOW = 0xa4d7a795 | 0;

/** The single-object header for a schema in Avro's Parsing Canonical Form. */
export function singleObjectHeader(canonicalForm: string): Buffer {
  let high = EMPTY_HIGH;
  let low = EMPTY_LOW;
  for (const byte of Buffer.from(canonicalForm)) {
    low ^= byte;
    for (let bit = 0; bit < 8; bit++) {
      const mask = -(low & 1);
      low = ((low >>> 1) | (high << 31)) ^ (EMPTY_LOW & mask);
      high = (high >>> 1) ^ (EMPTY_HIGH & mask);
    }
  }
  const header = Buffer.alloc(SINGLE_OBJECT_HEADER_BYTES);
  header.writeUInt16BE(SINGLE_OBJECT_MAGIC, 0);
  header.writeInt32LE(low, 2);
  header.writeInt32LE(high, 6);
  return header;
}
