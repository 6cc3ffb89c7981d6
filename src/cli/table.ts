import { safe, say } from './output.js';

export interface Column<Row> {
  head: string;
  cell(row: Row): string | number | null;
  isRight?: boolean;
  /** Its text is cut short, if need be, to fit the terminal. */
  isFlexible?: boolean;
}

const GAP = 2;
const LEAST_WIDTH = 16;
const MOST_PIPED_WIDTH = 80;
/** The table's layout takes time with the square of its rows, so a long one is laid out in runs. */
const ROWS_AT_A_TIME = 50;
const BORDERS = ['top', 'bottom', 'mid'].flatMap((edge) => [edge, `${edge}-mid`, `${edge}-left`, `${edge}-right`]);
const NO_BORDERS = Object.fromEntries(
  [...BORDERS, 'left', 'left-mid', 'right', 'right-mid', 'middle'].map((name) => [name, '']),
);

export async function printTable<Row>(
  rows: readonly Row[],
  columns: Column<Row>[],
  { hasHead = true } = {},
): Promise<void> {
  const [{ default: Table }, { default: widthOf }] = await Promise.all([import('cli-table3'), import('string-width')]);
  const body = rows.map((row) => columns.map(({ cell }) => safe(String(cell(row) ?? ''))));
  const lines = hasHead ? [columns.map(({ head }) => head.toUpperCase()), ...body] : body;
  const widths = columns.map(
    (_, index) => lines.reduce((most, line) => Math.max(most, widthOf(line[index] ?? '')), 1) + GAP,
  );
  if (process.stdout.isTTY) fit(widths, columns, process.stdout.columns + GAP);
  else padLess(widths, columns);

  for (let first = 0; first < lines.length; first += ROWS_AT_A_TIME) {
    const table = new Table({
      chars: NO_BORDERS,
      style: { 'padding-left': 0, 'padding-right': GAP, border: [] },
      colWidths: widths,
      colAligns: columns.map(({ isRight }) => (isRight ? 'right' : 'left')),
    });
    table.push(...lines.slice(first, first + ROWS_AT_A_TIME));
    say(
      ...table
        .toString()
        .split('\n')
        .map((line) => line.trimEnd()),
    );
  }
}

/** Takes from the widest flexible column until all fit. */
function fit<Row>(widths: number[], columns: Column<Row>[], room: number): void {
  const flexible = columns.flatMap(({ isFlexible }, index) => (isFlexible ? index : []));
  for (const index of flexible) widths[index] = Math.min(widths[index] as number, room);
  for (let over = widths.reduce((sum, width) => sum + width, -room); over > 0; over--) {
    const [widest] = flexible.sort((a, b) => (widths[b] as number) - (widths[a] as number));
    if (widest === undefined || (widths[widest] as number) <= LEAST_WIDTH) return;
    widths[widest] = (widths[widest] as number) - 1;
  }
}

/** In a pipe or a file the last column is whole, and one long cell before it must not pad every line. */
function padLess<Row>(widths: number[], columns: Column<Row>[]): void {
  for (const [index, { isFlexible }] of columns.slice(0, -1).entries()) {
    if (isFlexible) widths[index] = Math.min(widths[index] as number, MOST_PIPED_WIDTH);
  }
}
