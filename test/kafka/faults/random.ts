import { hash } from 'node:crypto';

/** The same seed gives the same choices. */
export function seeded(seed: string) {
  let draws = 0;
  const below = (limit: number) => Number.parseInt(hash('sha256', `${seed} ${draws++}`).slice(0, 8), 16) % limit;
  return { below, pick: <Item>(items: readonly Item[]) => items[below(items.length)] };
}
