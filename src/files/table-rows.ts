import { parse } from 'csv-parse/sync';
import { UsageError } from '../runtime/errors.js';
import { type ColumnFinder, setField } from './columns.js';
import { linesOf } from './lines.js';
import { badRow, type RawRow, type Row } from './row.js';
import { MAX_QUOTED_BYTES, recordsOf } from './table-records.js';

const DELIMITERS = [',', '\t', ';', '|'];
const MAX_TITLE_LINES = 100;

interface Header {
  line: number;
  delimiter: string;
}

interface Table extends Header {
  name: string;
  newline: number;
  columnOf: ColumnFinder;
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

export async function* tableRows(chunks: AsyncIterable<Buffer>, table: Table): AsyncGenerator<Row[]> {
  const { line, delimiter, newline, name, columnOf } = table;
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
      else if (!isFiller(cells, header)) rows.push(tableRow(raw, cells, names, table));
    }
    yield rows;
  }
}

function cellsOf(text: string, delimiter: string): string[] | null {
  if (!text.includes('"')) return text.split(delimiter).map((cell) => cell.trim());
  // Trimming on the right reads `"a" ,b` but refuses `"Sluice" is out`, which tab-separated files leave unescaped.
  return quotedCellsOf(text, delimiter, true) ?? quotedCellsOf(text, delimiter, false);
}

function quotedCellsOf(text: string, delimiter: string, rtrim: boolean): string[] | null {
  try {
    // The text is one record, and no line in it ends with a carriage return.
    const records = parse(text, { delimiter, record_delimiter: '\r\n', relax_quotes: true, ltrim: true, rtrim });
    return records[0]?.map((cell) => cell.trim()) ?? [];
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

/** An empty row, a Markdown code fence, or the header again where two files were joined. */
function isFiller(cells: string[], header: string[]): boolean {
  if (cells.length === 1 && cells[0] === '```') return true;
  return cells.every((cell) => cell === '') || header.every((cell, index) => cell === cells[index]);
}

function tableRow(raw: RawRow, cells: string[], names: string[], { delimiter, columnOf }: Table): Row {
  if (cells.some((cell, index) => index >= names.length && cell !== '')) {
    const fix = `put quotes around a cell that holds ${JSON.stringify(delimiter)}`;
    return badRow(raw, `the row has ${cells.length} cells and the header has ${names.length}; ${fix}`);
  }
  const value: Record<string, unknown> = {};
  for (const [index, cell] of cells.slice(0, names.length).entries()) {
    const name = names[index] as string;
    // An empty cell still shows that the table has the column, which tells decisions from signals.
    if (columnOf(name) !== null) setField(value, name, cell || null);
    else if (cell !== '') setField(value, name, asInJson(cell));
  }
  return { line: raw.line, value };
}

/** An unknown column has no reader to give it a type. A cell is a number if that loses nothing: 12, but not 007 or 1.50. */
function asInJson(cell: string): string | number {
  const number = Number(cell);
  return Math.abs(number) <= Number.MAX_SAFE_INTEGER && String(number) === cell ? number : cell;
}
