/** What a member tells the group when it joins. */
export interface Bid {
  /** Shared by the threads of one process. */
  process: string;
  isStandby: boolean;
  /** The partitions that it has not yet let go. */
  held: number[];
  /** The partitions whose store is on its machine. */
  warm: number[];
}

/** A member's partitions. */
export type Share = number[];

/**
 * Shares a stage's partitions evenly, moving as few as it can, and those to where their stores are. A partition that
 * must move goes to nobody until its holder has let go, so that two threads never want the same store.
 */
export function assign(bids: Bid[], partitions: number): Share[] {
  const takers = eligible(bids);
  const all = Array.from({ length: partitions }, (_, partition) => partition);
  const owners = new Map<number, Bid>();
  const even = Math.floor(partitions / takers.length);
  const loads = new Map(takers.map((bid) => [bid, 0]));
  let spare = partitions % takers.length;

  const isWarmElsewhere = (bid: Bid, partition: number) =>
    takers.some((other) => other !== bid && other.warm.includes(partition));
  const preferences: ((bid: Bid, partition: number) => boolean)[] = [
    (bid, partition) => bid.held.includes(partition) && !isWarmElsewhere(bid, partition),
    (bid, partition) => bid.held.includes(partition),
    (bid, partition) => bid.warm.includes(partition) && !isWarmElsewhere(bid, partition),
    (bid, partition) => bid.warm.includes(partition),
    () => true,
  ];
  for (const prefers of preferences) {
    for (const [bid, before] of loads) {
      let load = before;
      for (const partition of all) {
        if (owners.has(partition) || !prefers(bid, partition)) continue;
        if (load > even || (load === even && spare === 0)) break;
        if (load === even) spare--;
        owners.set(partition, bid);
        load++;
      }
      loads.set(bid, load);
    }
  }

  const isFree = (partition: number) =>
    owners.get(partition)?.held.includes(partition) || !bids.some((bid) => bid.held.includes(partition));
  return bids.map((bid) => all.filter((partition) => owners.get(partition) === bid && isFree(partition)));
}

/** Deployments if there are any; else the threads of one passing command, the one already at work if one is. */
function eligible(bids: Bid[]): Bid[] {
  const deployments = bids.filter((bid) => !bid.isStandby);
  if (deployments.length > 0) return deployments;
  const chosen = bids.find((bid) => bid.held.length > 0) ?? bids[0];
  return bids.filter((bid) => bid.process === chosen?.process);
}
