import type { Task } from '../../runtime/stage.js';
import { type Table, table } from '../../runtime/state/stores.js';

/** A list for each build, with a row for each item, so that no record grows with the list. */
export class Pile<Item> {
  private readonly items: Table<Item>;
  private readonly sizes: Table<number>;
  readonly stores: Table[];

  constructor(name: string) {
    this.items = table(name);
    this.sizes = table(`${name}-sizes`, { isResident: true });
    this.stores = [this.items, this.sizes];
  }

  sizeOf(task: Task, build: string): number {
    return task.get(this.sizes, build) ?? 0;
  }

  add(task: Task, build: string, item: Item): void {
    const size = this.sizeOf(task, build);
    task.set(this.items, keyOf(build, size), item);
    task.set(this.sizes, build, size + 1);
  }

  some(task: Task, build: string, indexes: number[]): Item[] {
    const keys = indexes.map((index) => keyOf(build, index));
    task.need(this.items, keys);
    return keys.map((key) => task.get(this.items, key) as Item);
  }

  all(task: Task, build: string): Item[] {
    return this.some(task, build, [...Array(this.sizeOf(task, build)).keys()]);
  }

  /** Changes the items that these changes point to. */
  update<Change extends { index: number }>(
    task: Task,
    build: string,
    changes: Change[],
    apply: (item: Item, change: Change) => Item,
  ): void {
    const indexes = changes.map(({ index }) => index);
    const items = this.some(task, build, indexes);
    for (const [at, change] of changes.entries())
      task.set(this.items, keyOf(build, change.index), apply(items[at] as Item, change));
  }

  replace(task: Task, build: string, items: Item[]): void {
    this.clear(task, build);
    for (const item of items) this.add(task, build, item);
  }

  clear(task: Task, build: string): void {
    for (let index = this.sizeOf(task, build) - 1; index >= 0; index--) task.delete(this.items, keyOf(build, index));
    task.delete(this.sizes, build);
  }
}

const keyOf = (build: string, index: number) => `${build}\n${index}`;
