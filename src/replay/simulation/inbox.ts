import type { Item } from '../../runtime/task/processor.js';

interface Letter extends Item {
  offset: number;
}

/** One task's messages on one topic. Each waits until the task has read as far as it lay in the recorded run. */
export class Inbox {
  readTo = 0;
  private readonly letters: Letter[] = [];
  private readonly latest = new Map<unknown, number>();

  constructor(
    private readonly topic: string,
    private readonly partition: number,
  ) {}

  /** A message that the record lacks has no offset, and need not wait. None overtakes an earlier one of its `lane`. */
  add(event: unknown, recordedOffset: number | undefined, lane?: unknown): void {
    const { topic, partition, letters } = this;
    const offset = Math.max(recordedOffset ?? -1, this.latest.get(lane) ?? -1);
    if (lane !== undefined) this.latest.set(lane, offset);
    const letter = { event, offset, from: { topic, partition, offset } };
    const place = this.countBelow(offset + 1);
    if (place === letters.length) letters.push(letter);
    else letters.splice(place, 0, letter);
  }

  get hasDue(): boolean {
    return (this.letters[0]?.offset ?? Infinity) < this.readTo;
  }

  takeDue(): Item[] {
    return this.letters.splice(0, this.countBelow(this.readTo));
  }

  private countBelow(offset: number): number {
    let [low, high] = [0, this.letters.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.letters[middle] as Letter).offset < offset) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
