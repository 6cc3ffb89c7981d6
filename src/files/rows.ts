import { UsageError } from '../runtime/errors.js';
import { MAX_EVENT_BYTES } from '../runtime/topic.js';
import { columnFinder } from './columns.js';
import { unpacked } from './gzip.js';
import { elementsOf } from './json-elements.js';
import { jsonRows, REMARK } from './json-rows.js';
import { CR, LF, linesOf } from './lines.js';
import { peek } from './peek.js';
import type { Row } from './row.js';

export type { Row };

interface Options {
  /** What messages call the input. */
  name: string;
  /** The known column names. They tell a table's header from its title rows, and other spellings map to them. */
  columns: readonly string[];
}

/** How much of a file decides its format. */
const HEAD_BYTES = 64 * 1024;
const BOM = Buffer.from('\uFEFF');
const JSON_ARRAY = /^\[\s*(?:[{["\]]|(?:null|true|false|[-\d.]+)\s*,|$)/;
/** An object whose first line is left open and goes on with a field. */
const INDENTED_OBJECT = /^\{(?:[^\r\n]*[^\s}])?[ \t]*[\r\n]\s*["}]/;
const OBJECT_LINE = /^\s*\{\s*"/;

/**
 * Streams the rows of JSON Lines, JSON, CSV or TSV, gzipped or not, going by the content. A bad row comes as a row with
 * an error. A file that cannot be read any further throws `UsageError`, after the rows before the fault.
 */
export async function* readRows(input: AsyncIterable<Buffer>, options: Options): AsyncIterable<Row[]> {
  const chunks = withoutBom(unpacked(input, options.name));
  try {
    for await (const rows of await rowsOf(chunks, options)) if (rows.length > 0) yield rows;
  } finally {
    await chunks.return(undefined);
  }
}

async function rowsOf(chunks: AsyncIterable<Buffer>, { name, columns }: Options): Promise<AsyncIterable<Row[]>> {
  // A live pipe of JSON Lines must not wait for a full head.
  const { head, whole, failure } = await peek(
    chunks,
    (bytes, latest) => bytes >= HEAD_BYTES || (bytes === latest.length && /^\{.*\}\r?\n/.test(latest.toString())),
  );
  const text = head.toString('utf8', 0, HEAD_BYTES);
  const notText = `${name} is not UTF-8 text; save it as CSV UTF-8 or JSON, not as UTF-16, a workbook or a zip`;
  if (text.slice(0, 8).split('\n')[0]?.includes('\0')) throw new UsageError(notText);
  const newline = /^[^\r\n]*\r+[^\r\n]/.test(text.trimStart()) ? CR : LF;
  const lines = text.split(String.fromCharCode(newline));
  const columnOf = columnFinder(columns);
  const jsonLines = () => jsonRows(linesOf(whole, newline, MAX_EVENT_BYTES), columnOf);

  const body = lines
    .filter((line) => !REMARK.test(line.trim()))
    .join('\n')
    .trimStart();
  if (JSON_ARRAY.test(body) || INDENTED_OBJECT.test(body)) return jsonRows(elementsOf(whole, newline, name), columnOf);
  if (body.startsWith('{') || text.trim() === '') return jsonLines();

  const { findHeader, tableRows } = await import('./table-rows.js');
  const firstObject = lines.findIndex((line) => OBJECT_LINE.test(line));
  const header = findHeader(firstObject < 0 ? lines : lines.slice(0, firstObject), columnOf);
  if (header) return tableRows(whole, { ...header, newline, name, columnOf });
  if (firstObject >= 0 || body === '') return jsonLines();
  if (failure) throw failure.cause;
  if (text.includes('\0')) throw new UsageError(notText);
  const examples = columns.slice(0, 6).join(', ');
  throw new UsageError(`${name} is not JSON and has no header row; start it with column names such as ${examples}`);
}

async function* withoutBom(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const { head, whole } = await peek(chunks, (bytes) => bytes >= BOM.length);
  const start = head.subarray(0, BOM.length).equals(BOM) ? BOM.length : 0;
  for await (const chunk of whole) yield chunk === head ? chunk.subarray(start) : chunk;
}
