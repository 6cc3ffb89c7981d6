import { gunzipSync } from 'node:zlib';

/** A few kilobytes of zstd can stand for gigabytes, so each codec's output is bounded before it is made. */
export const MAX_INFLATED_BYTES = 128 * 1024 * 1024;

const XERIAL_MAGIC = Buffer.from('\x82SNAPPY\0', 'latin1');
const XERIAL_HEADER_BYTES = 16;
const ZSTD_MAGIC = 0xfd2fb528;
const ZSTD_BLOCK_BYTES = 128 * 1024;

/** By the codec's number in a batch's attributes. Each library loads when its codec is first met. */
const CODECS: Record<number, (bytes: Buffer) => Promise<Buffer>> = {
  1: async (bytes) => gunzipSync(bytes, { maxOutputLength: MAX_INFLATED_BYTES }),
  2: async (bytes) => {
    const { uncompressSync } = await import('snappy');
    const blocks = snappyBlocks(bytes);
    refuseAbove(blocks.reduce((sum, block) => sum + snappyLength(block), 0));
    return Buffer.concat(blocks.map((block) => uncompressSync(block) as Buffer));
  },
  3: async (bytes) => {
    refuseAbove(lz4Bound(bytes));
    return (await import('lz4-napi')).decompressFrameSync(bytes);
  },
  4: async (bytes) => {
    refuseAbove(zstdBound(bytes));
    return (await import('@mongodb-js/zstd')).decompress(bytes);
  },
};

/** The batch is sound, but Sluice will not hold what it inflates to. */
export class TooLarge extends Error {}

export async function inflate(codec: number, bytes: Buffer): Promise<Buffer> {
  const decode = CODECS[codec];
  if (!decode) throw new Error(`Kafka sent a batch with the unknown compression codec ${codec}`);
  try {
    return await decode(bytes);
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE' ? new TooLarge() : error;
  }
}

function refuseAbove(boundBytes: number): void {
  if (boundBytes > MAX_INFLATED_BYTES) throw new TooLarge();
}

/** Java frames its blocks as the xerial library does; librdkafka sends one bare block. */
function snappyBlocks(bytes: Buffer): Buffer[] {
  if (!bytes.subarray(0, XERIAL_MAGIC.length).equals(XERIAL_MAGIC)) return [bytes];
  const blocks: Buffer[] = [];
  for (let at = XERIAL_HEADER_BYTES; at < bytes.length; ) {
    const end = at + 4 + bytes.readUInt32BE(at);
    blocks.push(bytes.subarray(at + 4, end));
    at = end;
  }
  return blocks;
}

function snappyLength(block: Buffer): number {
  let length = 0;
  for (let at = 0; ; at++) {
    const byte = block.readUInt8(at);
    length += (byte & 0x7f) * 2 ** (7 * at);
    if (byte < 0x80) return length;
  }
}

/** Walks the block headers of an LZ4 frame. No block is larger than the frame declares, nor 255 times its size. */
function lz4Bound(frame: Buffer): number {
  const flags = frame.readUInt8(4);
  const blockBytes = 1 << (8 + 2 * ((frame.readUInt8(5) >> 4) & 7));
  const checksumBytes = flags & 0x10 ? 4 : 0;
  let bound = 0;
  for (let at = 7 + (flags & 0x08 ? 8 : 0) + (flags & 0x01 ? 4 : 0); ; ) {
    const header = frame.readUInt32LE(at);
    if (header === 0) return bound;
    const size = header & 0x7fffffff;
    bound += Math.min(blockBytes, size * 255);
    at += 4 + size + checksumBytes;
  }
}

/** Walks the block headers of Zstandard frames (RFC 8878, section 3.1). */
function zstdBound(frames: Buffer): number {
  let bound = 0;
  for (let at = 0; at < frames.length; ) {
    if (frames.readUInt32LE(at) !== ZSTD_MAGIC) {
      at += 8 + frames.readUInt32LE(at + 4);
      continue;
    }
    const descriptor = frames.readUInt8(at + 4);
    const singleSegment = (descriptor >> 5) & 1;
    const dictionaryIdBytes = (1 << (descriptor & 3)) >> 1;
    const contentSizeBytes = descriptor >> 6 ? 1 << (descriptor >> 6) : singleSegment;
    at += 6 - singleSegment + dictionaryIdBytes + contentSizeBytes;
    for (let isLast = false; !isLast; ) {
      const header = frames.readUIntLE(at, 3);
      const [type, size] = [(header >> 1) & 3, header >> 3];
      isLast = (header & 1) === 1;
      bound += type === 2 ? ZSTD_BLOCK_BYTES : size;
      at += 3 + (type === 1 ? 1 : size);
    }
    at += descriptor & 4;
  }
  return bound;
}
