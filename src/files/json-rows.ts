import { messageOf } from '../runtime/errors.js';
import { type ColumnFinder, setField } from './columns.js';
import { isObject, isTooDeep, MAX_DEPTH, TOO_DEEP } from './json-value.js';
import { badRow, type RawRow, type Row } from './row.js';

/** A line that people put around JSON: a comment, or a Markdown code fence. */
export const REMARK = /^(?:\/\/|#|```)/;
/** Strings come first, so that nothing inside one is taken for the rest. */
const MENDABLE = /"(?:[^"\\]|\\.)*"?|\bNaN\b|,(?=\s*(?:[\]}]|$))|-?\d[\d.eE+-]*/gs;

/** Parses rows that each hold one JSON object, and skips blank ones. */
export async function* jsonRows(batches: AsyncIterable<RawRow[]>, columnOf: ColumnFinder): AsyncGenerator<Row[]> {
  for await (const batch of batches) {
    const rows: Row[] = [];
    for (const raw of batch) {
      // Trimming also drops the byte-order marks inside files that were joined.
      const text = raw.text.trim();
      if (raw.fault !== null) rows.push(badRow(raw, raw.fault));
      else if (text[0] === '{' || (text !== '' && !REMARK.test(text))) rows.push(jsonRow(raw, text, columnOf));
    }
    yield rows;
  }
}

function jsonRow(raw: RawRow, text: string, columnOf: ColumnFinder, isMended = false): Row {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    const better = isMended ? text : mended(text);
    if (better !== text) return jsonRow(raw, better, columnOf, true);
    return badRow(raw, `the row is not valid JSON: ${messageOf(error).replace(/\p{Cc}/gu, ' ')}`);
  }
  if (!isObject(value)) return badRow(raw, 'the row is not a JSON object; write it as {"field": "value"}');
  let isRespelled = false;
  for (const key in value) {
    const field = value[key];
    if (typeof field !== 'string') {
      if (isTooDeep(field, MAX_DEPTH - 1)) return badRow(raw, `the row is ${TOO_DEEP}`);
      if (!isMended && hasRoundedNumber(field)) return jsonRow(raw, mended(text), columnOf, true);
    }
    if ((columnOf(key) ?? key) !== key) isRespelled = true;
  }
  return { line: raw.line, value: isRespelled ? respelled(value, columnOf) : value };
}

function hasRoundedNumber(value: unknown): boolean {
  if (typeof value === 'number') return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  return typeof value === 'object' && value !== null && Object.values(value).some(hasRoundedNumber);
}

/** Drops trailing commas, reads Python's NaN as null, and quotes the long ids that a JavaScript number would round. */
function mended(text: string): string {
  return text.replace(MENDABLE, (token) => {
    if (token === ',') return ' ';
    if (token === 'NaN') return 'null';
    return /^-?\d+$/.test(token) && hasRoundedNumber(Number(token)) ? `"${token}"` : token;
  });
}

/** A second spelling of one column keeps its own name, so that no value is lost. */
function respelled(value: Record<string, unknown>, columnOf: ColumnFinder): Record<string, unknown> {
  const row: Record<string, unknown> = {};
  for (const key in value) {
    const column = columnOf(key) ?? key;
    setField(row, Object.hasOwn(value, column) || Object.hasOwn(row, column) ? key : column, value[key]);
  }
  return row;
}
