const MOST_REMEMBERED = 50_000;

/** Joins two names into a key. A pair that it has met gets the same string again, which need not be built or hashed anew. */
export function joiner(separator: string): (first: string, second: string) => string {
  const known = new Map<string, Map<string, string>>();
  let size = 0;
  return (first, second) => {
    const remembered = known.get(first)?.get(second);
    if (remembered !== undefined) return remembered;
    if (++size > MOST_REMEMBERED) {
      known.clear();
      size = 0;
    }
    const joined = first + separator + second;
    known.set(first, (known.get(first) ?? new Map()).set(second, joined));
    return joined;
  };
}
