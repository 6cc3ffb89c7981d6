import { parse } from 'csv-parse/sync';
import { UsageError } from '../runtime/errors.js';
import { type ColumnFinder, setField } from './columns.js';
import { linesOf } from './lines.js';
import { badRow, type RawRow, type Row } from './row.js';
import { MAX_QUOTED_BYTES, recordsOf } from './table-records.js';

const DELIMITERS = [',', '\t', ';', '|'];
const MAX_TITLE_LINES = 100;

export interface Header {
  line: number;
  delimiter: string;
}

/** The first line that names two known columns, or failing that one, and the delimiter by which it names the most. */
export function findHeader(lines: string[], columnOf: ColumnFinder): Header | null {
  let best: Header | null = null;
  let bestCount = 0;
  for (const [index, text] of lines.slice(0, MAX_TITLE_LINES).entries()) {
    for (const delimiter of DELIMITERS) {
      const cells = cellsOf(text, delimiter) ?? [];
      const count = new Set(cells.map(columnOf).filter(Boolean)).size;
      if (count <= bestCount) continue;
      best = { line: index + 1, delimiter };
      bestCount = count;
    }
    if (bestCount >= 2) break;
  }
  return best;
}

export async function* tableRows(
  chunks: AsyncIterable<Buffer>,
  options: Header & { newline: number; name: string; columnOf: ColumnFinder },
): AsyncGenerator<Row[]> {
  const { line, delimiter, newline, name, columnOf } = options;
  async function* fromHeader() {
    for await (const lines of linesOf(chunks, newline, MAX_QUOTED_BYTES)) yield lines.filter((raw) => raw.line >= line);
  }
  let header: string[] | undefined;
  let names: string[] = [];
  for await (const records of recordsOf(fromHeader(), delimiter, name)) {
    const rows: Row[] = [];
    for (const raw of records) {
      const cells = raw.fault === null ? cellsOf(raw.text, delimiter) : null;
      const fault = raw.fault ?? 'the quotes in the row do not pair up';
      if (header === undefined) {
        if (!cells) throw new UsageError(`${name} has a header that cannot be read, at line ${line}: ${fault}`);
        header = cells;
        names = namesOf(cells, columnOf, name);
      } else if (!cells) rows.push(badRow(raw, fault));
      else if (!isFiller(cells, header)) rows.push(tableRow(raw, cells, names, delimiter));
    }
    yield rows;
  }
}

function cellsOf(text: string, delimiter: string): string[] | null {
  if (!text.includes('"')) return text.split(delimiter).map((cell) => cell.trim());
  try {
    const [cells = []] = parse(text, { delimiter, record_delimiter: '\0\n\0', relax_quotes: true, ltrim: true });
    return cells.map((cell) => cell.trim());
  } catch {
    return null;
  }
}

/** Every column gets a name of its own, so that no cell is lost. */
function namesOf(header: string[], columnOf: ColumnFinder, file: string): string[] {
  const names = new Set<string>();
  for (const [index, cell] of header.entries()) {
    const column = columnOf(cell);
    if (column !== null && names.has(column)) {
      throw new UsageError(`${file} has two columns for ${column}; remove or rename one`);
    }
    let name = column ?? (cell || `column ${index + 1}`);
    while (names.has(name)) name += ` (column ${index + 1})`;
    names.add(name);
  }
  return [...names];
}

/** An empty row, or the header again where two files were joined. */
function isFiller(cells: string[], header: string[]): boolean {
  return cells.every((cell) => cell === '') || header.every((cell, index) => cell === cells[index]);
}

function tableRow(raw: RawRow, cells: string[], names: string[], delimiter: string): Row {
  const value: Record<string, unknown> = {};
  for (const [index, cell] of cells.entries()) {
    if (cell === '') continue;
    const name = names[index];
    if (name === undefined) {
      const fix = `put quotes around a cell that holds ${JSON.stringify(delimiter)}`;
      return badRow(raw, `the row has ${cells.length} cells and the header has ${names.length}; ${fix}`);
    }
    setField(value, name, cell);
  }
  return { line: raw.line, value };
}
