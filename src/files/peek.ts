/**
 * Reads until `isEnough` or the end, and gives what it read along with the whole stream.
 * A failure is put off until the bytes before it have been handed on.
 */
export async function peek(
  input: AsyncIterable<Buffer>,
  isEnough: (bytes: number, latest: Buffer) => boolean,
): Promise<{ head: Buffer; whole: AsyncIterable<Buffer>; failure: { cause: unknown } | null }> {
  const iterator = input[Symbol.asyncIterator]();
  const chunks: Buffer[] = [];
  let failure: { cause: unknown } | null = null;
  try {
    for (let bytes = 0, next = await iterator.next(); !next.done; next = await iterator.next()) {
      chunks.push(next.value);
      bytes += next.value.length;
      if (isEnough(bytes, next.value)) break;
    }
  } catch (cause) {
    failure = { cause };
  }
  const head = Buffer.concat(chunks);
  async function* whole() {
    try {
      yield head;
      if (failure) throw failure.cause;
      for (let next = await iterator.next(); !next.done; next = await iterator.next()) yield next.value;
    } finally {
      await iterator.return?.();
    }
  }
  return { head, whole: whole(), failure };
}
