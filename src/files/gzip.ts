import { finished } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { messageOf, UsageError } from '../runtime/errors.js';
import { peek } from './peek.js';

/** Real events shrink 5 to 50 times. A file may exceed the ratio only while it is small. */
const MAX_RATIO = 200;
const FREE_BYTES = 8 * 1024 * 1024;
/** Deflate expands at most 1,032 times, so this bounds what one step can put in memory. */
const STEP_BYTES = 16 * 1024;
const CHUNK_BYTES = 64 * 1024;

/** The bytes of a file, unpacked if it is gzipped, in chunks of a bounded size. */
export async function* unpacked(input: AsyncIterable<Buffer>, name: string): AsyncGenerator<Buffer> {
  const { head, whole } = await peek(input, (bytes) => bytes >= 2);
  yield* head[0] === 0x1f && head[1] === 0x8b ? gunzipped(whole, name) : sliced(whole, CHUNK_BYTES);
}

/** Steps by hand, because a piped stream that fails discards the good output that it still holds. */
async function* gunzipped(input: AsyncIterable<Buffer>, name: string): AsyncGenerator<Buffer> {
  const gunzip = createGunzip({ chunkSize: CHUNK_BYTES });
  const output: Buffer[] = [];
  let outputBytes = 0;
  let wake = () => {};
  gunzip.on('data', (chunk: Buffer) => {
    output.push(chunk);
    outputBytes += chunk.length;
  });
  gunzip.on('close', () => wake());
  const ended = finished(gunzip).catch(() => {});
  try {
    for await (const step of sliced(input, STEP_BYTES)) {
      await new Promise<void>((resolve) => {
        wake = resolve;
        gunzip.write(step, () => resolve());
      });
      if (outputBytes > FREE_BYTES && outputBytes > MAX_RATIO * gunzip.bytesWritten) {
        yield* output.slice(0, 1);
        throw new UsageError(
          `${name} unpacks to more than ${MAX_RATIO} times its size, like a gzip bomb; if it is sound, unpack it first`,
        );
      }
      yield* output.splice(0);
      if (gunzip.destroyed) break;
    }
    gunzip.end();
    await ended;
    yield* output;
    if (gunzip.errored) {
      throw new UsageError(`${name} is a cut-off or damaged gzip file (${messageOf(gunzip.errored)}); copy it again`);
    }
  } finally {
    gunzip.destroy();
  }
}

async function* sliced(input: AsyncIterable<Buffer>, maxBytes: number): AsyncGenerator<Buffer> {
  for await (const chunk of input) {
    for (let start = 0; start < chunk.length; start += maxBytes) yield chunk.subarray(start, start + maxBytes);
  }
}
