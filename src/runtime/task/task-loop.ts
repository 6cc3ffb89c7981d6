import type { Page, Reader } from '../log.js';
import type { Input, Stage } from '../stage.js';
import type { Topic } from '../topic.js';
import type { Wire } from '../wire/wire.js';
import type { Committer } from './committer.js';
import type { Consumer } from './consumer.js';

const IDLE_WAIT_MS = 2000;

export interface LoopParts {
  stage: Stage;
  partition: number;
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

  constructor(private readonly parts: LoopParts) {
    this.broadcasts = parts.stage.inputs.filter(({ topic }) => topic.isBroadcast);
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
      const pages = await this.round(stage.inputs, committer.hasWork ? 0 : IDLE_WAIT_MS);
      await (pages.some(({ records }) => records.length > 0) ? committer.commitIfDue() : committer.commit());
    }
  }

  /** Reads and processes one page of each input. */
  private async round(inputs: Input[], waitMs: number): Promise<Page[]> {
    const { reader, partition, stop } = this.parts;
    const cursors = inputs.map(({ topic }) => ({
      topic: topic.name,
      partition: topic.isBroadcast ? 0 : partition,
      from: this.offsetOf(topic),
    }));
    const pages = await reader.read(cursors, waitMs, stop);
    const fetched = inputs.map((input, index) => ({ input, page: pages[index] as Page }));
    const own = fetched.filter(({ input }) => !input.topic.isBroadcast);

    for (const { input, page } of fetched) if (input.topic.isBroadcast) await this.consume(input, page);
    // After the fetch and before the judging: whatever was decided before these events were written applies to them.
    if (own.some(({ page }) => page.records.length > 0)) await this.catchUp(this.broadcasts);
    for (const { input, page } of own) {
      if (page.records.length > 0) await this.catchUp(this.inputsOf(input.trails ?? []));
      await this.consume(input, page);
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
    committer.advance(input.topic.name, page.next, records.length);
    this.isMidPage = false;

    const lag = Math.max(0, page.end - page.next);
    committer.lag += lag - (this.lags.get(input) ?? 0);
    this.lags.set(input, lag);
  }

  private offsetOf(topic: Topic): number {
    return this.parts.committer.offsets[topic.name] ?? 0;
  }

  private inputsOf(topics: Topic[]): Input[] {
    return this.parts.stage.inputs.filter(({ topic }) => topics.includes(topic));
  }
}
