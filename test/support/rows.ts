import { EVENT_COLUMNS } from '../../src/events/intake/index.js';
import { type Row, readRows } from '../../src/files/rows.js';
import { UsageError } from '../../src/runtime/errors.js';

export async function* chunksOf(content: string | Buffer, chunkBytes = Number.POSITIVE_INFINITY) {
  const bytes = Buffer.from(content);
  for (let start = 0; start < bytes.length; start += chunkBytes) yield bytes.subarray(start, start + chunkBytes);
}

/** Everything that `readRows` makes of a file, with the message that ended it early, if any. */
export async function readAll(content: string | Buffer | AsyncIterable<Buffer>, columns = EVENT_COLUMNS) {
  const input = typeof content === 'string' || Buffer.isBuffer(content) ? chunksOf(content) : content;
  const rows: Row[] = [];
  let refusal: string | null = null;
  try {
    for await (const batch of readRows(input, { name: 'in', columns })) for (const row of batch) rows.push(row);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    refusal = error.message;
  }
  const values = rows.flatMap((row) => ('value' in row ? [row.value] : []));
  return { rows, values, bad: rows.filter((row) => 'error' in row), refusal };
}
