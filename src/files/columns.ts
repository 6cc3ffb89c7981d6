const MAX_REMEMBERED_NAMES = 1000;
const MAX_NAME_CHARS = 100;

export type ColumnFinder = (name: string) => string | null;

/** Finds the column that a name spells, whatever its case, spaces, underscores, hyphens and dots. */
export function columnFinder(columns: readonly string[]): ColumnFinder {
  const bySpelling = new Map(columns.map((column) => [bare(column), column]));
  const remembered = new Map<string, string | null>();
  return (name) => {
    let column = remembered.get(name);
    if (column !== undefined) return column;
    if (name.length > MAX_NAME_CHARS) return null;
    column = bySpelling.get(bare(name)) ?? null;
    if (remembered.size < MAX_REMEMBERED_NAMES) remembered.set(name, column);
    return column;
  };
}

/** Leading and trailing underscores count, so that a database's `_source` is not taken for `source`. */
export function bare(name: string): string {
  return name
    .trim()
    .toLowerCase()
    .replace(/(?<=[^\s_.-])[\s_.-]+(?=[^\s_.-])/g, '');
}

/** Sets a field whose name a user chose. Plain assignment would make `__proto__` the prototype. */
export function setField(target: Record<string, unknown>, name: string, value: unknown): void {
  if (name !== '__proto__') target[name] = value;
  else Object.defineProperty(target, name, { value, enumerable: true, writable: true, configurable: true });
}
