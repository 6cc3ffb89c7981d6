const MIX = 0x5bd1e995;
const MOST_REMEMBERED = 50_000;

/** Picks partitions as Kafka's Java client does, so that outside producers can agree with Sluice. */
export class Partitioner {
  private readonly known = new Map<string, number>();

  constructor(readonly partitions: number) {}

  of(route: string): number {
    if (this.partitions === 1) return 0;
    let partition = this.known.get(route);
    if (partition === undefined) {
      if (this.known.size === MOST_REMEMBERED) this.known.clear();
      partition = (murmur2(Buffer.from(route)) & 0x7fffffff) % this.partitions;
      this.known.set(route, partition);
    }
    return partition;
  }
}

function murmur2(bytes: Buffer): number {
  const rest = bytes.length % 4;
  const whole = bytes.length - rest;
  let hash = 0x9747b28c ^ bytes.length;
  for (let at = 0; at < whole; at += 4) {
    const word = Math.imul(bytes.readInt32LE(at), MIX);
    hash = Math.imul(hash, MIX) ^ Math.imul(word ^ (word >>> 24), MIX);
  }
  if (rest > 0) hash = Math.imul(hash ^ bytes.readUIntLE(whole, rest), MIX);
  hash = Math.imul(hash ^ (hash >>> 13), MIX);
  return hash ^ (hash >>> 15);
}
