const USD_A_TIB = 6.25;
/** BigQuery bills at least 10 MB for each table, and rounds up. */
const ROUNDING_BYTES = 1e9;

/** A limit that a query of that estimate will not fail on. */
export function withHeadroom(bytes: number): number {
  return Math.ceil(bytes * 1.1) + ROUNDING_BYTES;
}

/** At the on-demand list price, before the free tier. */
export function usdFor(bytes: number): number {
  return (bytes / 2 ** 40) * USD_A_TIB;
}

export function gigabytes(bytes: number): string {
  return `${Number((bytes / 1e9).toFixed(2))} GB`;
}

export function capRefusal(bytes: number, leftBytes: number, dailyBytes: number): string | null {
  if (bytes <= leftBytes && leftBytes > 0) return null;
  return `the query would read ${gigabytes(bytes)}, and ${gigabytes(Math.max(0, leftBytes))} is left of the daily cap of ${gigabytes(dailyBytes)}`;
}
