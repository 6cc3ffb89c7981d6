const SIZE_BYTES = 4;
/** What is not Kafka may announce any size, so no more than this is set aside on its word. */
const MOST_AHEAD_BYTES = 64 * 1024 * 1024;

/**
 * Cuts a socket's chunks into whole responses, each with its size in front. A chunk is copied to its place at once: kept
 * until the last one came, a fetch's chunks would outlive the young generation, and bring on full collections.
 */
export function framer(onFrame: (frame: Buffer) => void): (chunk: Buffer) => void {
  let frame = Buffer.alloc(SIZE_BYTES);
  let filled = 0;
  return (chunk) => {
    for (let at = 0; at < chunk.length; ) {
      const copied = chunk.copy(frame, filled, at);
      at += copied;
      filled += copied;
      if (filled < frame.length) return;
      const size = SIZE_BYTES + frame.readUInt32BE();
      const full = frame;
      frame = Buffer.allocUnsafe(filled < size ? Math.min(size, filled + MOST_AHEAD_BYTES) : SIZE_BYTES);
      if (filled < size) {
        full.copy(frame);
      } else {
        filled = 0;
        onFrame(full);
      }
    }
  };
}
