import { PartialRow, type RawRow, rawRow } from './row.js';

export const LF = 0x0a;
export const CR = 0x0d;

/** The lines of each chunk, without their endings. A line is cut just past `maxBytes`. */
export async function* linesOf(
  chunks: AsyncIterable<Buffer>,
  newline: number,
  maxBytes: number,
): AsyncGenerator<RawRow[]> {
  const partial = new PartialRow(maxBytes);
  let line = 1;
  for await (const chunk of chunks) {
    const lines: RawRow[] = [];
    let start = 0;
    for (let end = chunk.indexOf(newline); end >= 0; end = chunk.indexOf(newline, start)) {
      if (partial.bytes === 0) lines.push(lineOf(line++, chunk, start, end));
      else {
        partial.add(chunk.subarray(start, end));
        lines.push(lineOf(line++, partial.take()));
      }
      start = end + 1;
    }
    partial.add(chunk.subarray(start));
    yield lines;
  }
  if (partial.bytes > 0) yield [lineOf(line, partial.take())];
}

function lineOf(line: number, bytes: Buffer, start = 0, end = bytes.length): RawRow {
  let textEnd = end;
  while (textEnd > start && bytes[textEnd - 1] === CR) textEnd--;
  return rawRow(line, bytes, start, textEnd);
}
