import { messageOf } from '../runtime/errors.js';
import { type ColumnFinder, setField } from './columns.js';
import { isObject, isTooDeep, MAX_DEPTH, TOO_DEEP } from './json-value.js';
import { badRow, type RawRow, type Row } from './row.js';

/** Parses rows that each hold one JSON object, and skips blank ones. */
export async function* jsonRows(batches: AsyncIterable<RawRow[]>, columnOf: ColumnFinder): AsyncGenerator<Row[]> {
  for await (const batch of batches) {
    const rows: Row[] = [];
    for (const raw of batch) {
      // Trimming also drops the byte-order marks inside files that were joined.
      const text = raw.text.trim();
      if (raw.fault !== null) rows.push(badRow(raw, raw.fault));
      else if (text !== '') rows.push(jsonRow(raw, text, columnOf));
    }
    yield rows;
  }
}

function jsonRow(raw: RawRow, text: string, columnOf: ColumnFinder): Row {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    return badRow(raw, `the row is not valid JSON: ${messageOf(error).replace(/\p{Cc}/gu, ' ')}`);
  }
  if (!isObject(value)) return badRow(raw, 'the row is not a JSON object; write it as {"field": "value"}');
  let isRespelled = false;
  for (const key in value) {
    if (isTooDeep(value[key], MAX_DEPTH - 1)) return badRow(raw, `the row is ${TOO_DEEP}`);
    if ((columnOf(key) ?? key) !== key) isRespelled = true;
  }
  return { line: raw.line, value: isRespelled ? respelled(value, columnOf) : value };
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
