export type Figures = Record<string, string | number>;

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];
}

/** Runs each entrant in turn, round after round, so that a slow spell hits them all. Gives each one's medians. */
export async function medians(
  rounds: number,
  entrants: Record<string, () => Promise<Record<string, number>>>,
): Promise<Figures[]> {
  const results = new Map(Object.keys(entrants).map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const [name, measure] of Object.entries(entrants)) results.get(name).push(await measure());
  }
  return [...results].map(([name, runs]) => ({
    '': name,
    ...Object.fromEntries(
      Object.keys(runs[0]).map((key) => [
        key,
        percentile(
          runs.map((run) => run[key]),
          0.5,
        ),
      ]),
    ),
  }));
}

export function markdownTable(rows: Figures[]): string {
  const heads = [...new Set(rows.flatMap(Object.keys))];
  const shown = (value: string | number = '') =>
    typeof value === 'number' ? value.toLocaleString('en', { maximumFractionDigits: value < 100 ? 1 : 0 }) : value;
  const lines = [
    heads,
    heads.map((_, index) => (index === 0 ? '---' : '--:')),
    ...rows.map((row) => heads.map((head) => shown(row[head]))),
  ];
  return lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
