import { safe, say } from './output.js';

export interface Column<Row> {
  head: string;
  cell(row: Row): string | number | null;
  isRight?: boolean;
  /** Its text is cut short, if need be, to fit the terminal. */
  isFlexible?: boolean;
  /** In a terminal too narrow for the table, it goes whole on a line of its own. A link is no use cut short. */
  mayGoBelow?: boolean;
  /** It is left out if that gives cramped text more room. */
  isExpendable?: boolean;
}

const GAP = 2;
const LEAST_WIDTH = 16;
const CRAMPED_WIDTH = 44;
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
  const all = columns.map((column) => {
    const texts = rows.map((row) => safe(String(column.cell(row) ?? '')));
    if (hasHead) texts.unshift(column.head.toUpperCase());
    return { ...column, texts, width: texts.reduce((most, text) => Math.max(most, widthOf(text)), 1) + GAP };
  });
  const room = process.stdout.isTTY && process.stdout.columns > 0 ? process.stdout.columns + GAP : Infinity;
  const below = all.filter(({ mayGoBelow }) => mayGoBelow && totalWidth(all) > room);
  const beside = all.filter((column) => !below.includes(column));
  const shown = room === Infinity ? padLess(beside) : fit(beside, room);
  const lines = (shown[0]?.texts ?? []).map((_, line) => shown.map(({ texts }) => texts[line] as string));
  const linesBelow = (line: number) =>
    below.flatMap(({ texts }) => (texts[line] && (line > 0 || !hasHead) ? `${' '.repeat(GAP)}${texts[line]}` : []));

  for (let first = 0; first < lines.length; first += ROWS_AT_A_TIME) {
    const table = new Table({
      chars: NO_BORDERS,
      style: { 'padding-left': 0, 'padding-right': GAP, border: [] },
      colWidths: shown.map(({ width }) => width),
      colAligns: shown.map(({ isRight }) => (isRight ? 'right' : 'left')),
    });
    table.push(...lines.slice(first, first + ROWS_AT_A_TIME));
    say(
      ...table
        .toString()
        .split('\n')
        .flatMap((line, index) => [line.trimEnd(), ...linesBelow(first + index)]),
    );
  }
}

interface Measured extends Pick<Column<never>, 'isFlexible' | 'isExpendable'> {
  width: number;
}

function totalWidth(columns: Measured[]): number {
  return columns.reduce((sum, { width }) => sum + width, 0);
}

/** Takes from the widest flexible column until all fit. */
function fit<Each extends Measured>(columns: Each[], room: number): Each[] {
  const fitted = columns.map((column) => ({ ...column, width: Math.min(column.width, room) }));
  const flexible = fitted.filter(({ isFlexible }) => isFlexible);
  let isCramped = false;
  for (let over = totalWidth(fitted) - room; over > 0; over--) {
    const [widest] = flexible.sort((a, b) => b.width - a.width);
    if (!widest || widest.width <= LEAST_WIDTH) break;
    isCramped = --widest.width < CRAMPED_WIDTH;
  }
  const needed = columns.filter(({ isExpendable }) => !isExpendable);
  return isCramped && needed.length < columns.length ? fit(needed, room) : fitted;
}

/** In a pipe or a file the last column is whole, and one long cell before it must not pad every line. */
function padLess<Each extends Measured>(columns: Each[]): Each[] {
  return columns.map((column, index) =>
    column.isFlexible && index < columns.length - 1
      ? { ...column, width: Math.min(column.width, MOST_PIPED_WIDTH) }
      : column,
  );
}
