import type { Position } from '../../runtime/schema/fields.js';

/** Values by the position of an event in one topic, at a few bytes each. */
export class ByPosition<Value> {
  private readonly partitions: Value[][] = [];

  get({ partition, offset }: Position): Value | undefined {
    return this.partitions[partition]?.[offset];
  }

  set({ partition, offset }: Position, value: Value): void {
    (this.partitions[partition] ??= [])[offset] = value;
  }
}
