import type { Log, LogRecord, Page, Reader } from '../log.js';
import { Merge } from '../merge/merge.js';
import type { Input, Stage } from '../stage.js';
import type { Topic } from '../topic.js';
import { unlessStopped } from '../waiting.js';
import type { Wire } from '../wire/wire.js';
import type { Committer } from './committer.js';
import { type Consumer, ITEMS_AT_A_TIME } from './consumer.js';

const IDLE_WAIT_MS = 2000;
/** How often a merge that waits for a writer asks about it. */
export const MERGE_WAIT_MS = 20;
/** After this many merged events, the other inputs and a commit get their turn. */
const MERGED_AT_A_TIME = 8 * ITEMS_AT_A_TIME;

export interface LoopParts {
  stage: Stage;
  partition: number;
  log: Log;
  reader: Reader;
  wire: Wire;
  consumer: Consumer;
  committer: Committer;
  stop: AbortSignal;
}

/** Decides the order in which a task meets its inputs. Receipts record that order, so replay can follow it. */
export class TaskLoop {
  /** True while a page is half processed, when the batch must not be committed. */
  isMidPage = false;
  private readonly broadcasts: Input[];
  private readonly lags = new Map<Input, number>();
  private readonly merges = new Map<Input, Merge>();

  constructor(private readonly parts: LoopParts) {
    const { stage, partition, log, consumer, committer } = parts;
    this.broadcasts = stage.inputs.filter(({ topic }) => topic.isBroadcast);
    for (const input of log.partitions > 1 ? stage.inputs : []) {
      const { topic, merging } = input;
      const { offsets } = committer;
      const unpack = (pack: LogRecord) => consumer.unpack(input, pack);
      if (merging) this.merges.set(input, new Merge({ log, topic: topic.name, partition, merging, offsets, unpack }));
    }
  }

  /** Ends only by throwing, which it does when stopped. */
  async run(): Promise<never> {
    const { stage, committer, stop } = this.parts;
    if (stage.answers) {
      await this.catchUp(this.inputsOf([stage.answers]));
      committer.allowCalls();
    }
    for (;;) {
      stop.throwIfAborted();
      const unread = stage.inputs.filter((input) => !this.merges.get(input)?.isReady);
      const isReady = unread.length < stage.inputs.length;
      const pages = await this.round(unread, committer.hasWork || isReady ? 0 : this.idleWaitMs());
      for (const [input, merge] of this.merges) await this.consumeMerged(input, merge);
      const isBusy = isReady || pages.some(({ records }) => records.length > 0);
      await (isBusy ? committer.commitIfDue() : committer.commit());
    }
  }

  private idleWaitMs(): number {
    return [...this.merges.values()].some(({ isWaiting }) => isWaiting) ? MERGE_WAIT_MS : IDLE_WAIT_MS;
  }

  /** Reads and processes one page of each input. */
  private async round(inputs: Input[], waitMs: number): Promise<Page[]> {
    const { reader, partition, stop } = this.parts;
    const cursors = inputs.map((input) => ({
      topic: input.topic.name,
      partition: input.topic.isBroadcast ? 0 : partition,
      from: this.merges.get(input)?.readTo ?? this.offsetOf(input.topic),
    }));
    const pages = await reader.read(cursors, waitMs, stop);
    const fetched = inputs.map((input, index) => ({ input, page: pages[index] as Page }));
    const own = fetched.filter(({ input }) => !input.topic.isBroadcast);

    for (const { input, page } of fetched) if (input.topic.isBroadcast) await this.consume(input, page);
    // After the fetch and before the judging: whatever was decided before these events were written applies to them.
    if (own.some(({ page }) => page.records.length > 0)) await this.catchUp(this.broadcasts);
    for (const { input, page } of own) {
      if (page.records.length > 0) await this.catchUp(this.inputsOf(input.trails ?? []));
      const merge = this.merges.get(input);
      if (merge) merge.hold(page);
      else await this.consume(input, page);
    }
    return pages;
  }

  /** Processes the inputs up to where they end now. */
  private async catchUp(inputs: Input[]): Promise<void> {
    if (inputs.length === 0) return;
    const ends = (await this.round(inputs, 0)).map(({ end }) => end);
    for (;;) {
      const behind = inputs.filter(({ topic }, index) => this.offsetOf(topic) < (ends[index] as number));
      if (behind.length === 0) return;
      await this.parts.committer.commitIfDue();
      await this.round(behind, IDLE_WAIT_MS);
    }
  }

  private async consume(input: Input, page: Page): Promise<void> {
    const { wire, consumer, committer, stop } = this.parts;
    const from = this.offsetOf(input.topic);
    // Catching up for another input may have overtaken this page.
    if (page.next <= from) return;
    const records =
      (page.records[0]?.offset ?? from) < from ? page.records.filter(({ offset }) => offset >= from) : page.records;
    await wire.prepareToRead(records, stop);
    this.isMidPage = true;
    await consumer.consume(input, records);
    const range = { topic: input.topic.name, from, to: page.next, through: null };
    committer.advance(range.topic, range.to, records.length > 0 ? [range] : [], records.length);
    this.isMidPage = false;
    this.noteLag(input, page.end - page.next);
  }

  private async consumeMerged(input: Input, merge: Merge): Promise<void> {
    const { consumer, committer, stop } = this.parts;
    const { name } = input.topic;
    for (let left = MERGED_AT_A_TIME, hasLooked = false; left > 0; ) {
      this.isMidPage = true;
      const { items, ranges, packs } = merge.take(ITEMS_AT_A_TIME);
      await consumer.process(input, items);
      if (ranges.length > 0 || merge.doneTo > (committer.offsets[name] ?? 0))
        committer.advance(name, merge.doneTo, ranges, packs);
      this.isMidPage = false;
      left -= items.length;
      if (merge.isEmpty || (merge.isWaiting && hasLooked)) break;
      if (!merge.isWaiting) continue;
      await unlessStopped(merge.look(), stop);
      hasLooked = true;
    }
    this.noteLag(input, merge.lag);
  }

  private noteLag(input: Input, offsets: number): void {
    const lag = Math.max(0, offsets);
    this.parts.committer.lag += lag - (this.lags.get(input) ?? 0);
    this.lags.set(input, lag);
  }

  private offsetOf(topic: Topic): number {
    return this.parts.committer.offsets[topic.name] ?? 0;
  }

  private inputsOf(topics: Topic[]): Input[] {
    return this.parts.stage.inputs.filter(({ topic }) => topics.includes(topic));
  }
}
