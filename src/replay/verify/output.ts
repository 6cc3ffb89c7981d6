import { verdicts } from '../../../topology/topics.js';
import type { Verdict } from '../../events/verdict.js';
import type { Stored } from '../../runtime/read-topic.js';
import { presenter } from '../../runtime/schema/presenter.js';
import type { Stage } from '../../runtime/stage.js';
import type { Topic } from '../../runtime/topic.js';
import { codecOf } from '../../runtime/wire/codec.js';
import type { Recording } from '../history/recording.js';

export interface Found {
  topic: string;
  /** Where the recorded side lies. */
  offset: number | null;
  /** Either side is null if it has nothing there. */
  recorded: unknown;
  replayed: unknown;
}

/** What one task wrote to one topic, beside what its rerun gives. */
export class Output {
  readonly replayed: unknown[] = [];
  private readonly pages: AsyncIterator<Stored<unknown>[], void>;
  private page: Stored<unknown>[] = [];
  private read = 0;

  constructor(
    recording: Recording,
    private readonly stage: Stage,
    partition: number,
    readonly topic: Topic,
  ) {
    this.pages = recording.events(topic, [partition]);
  }

  /** Takes all that has been replayed since the last call. */
  async compare(): Promise<Found | null> {
    const codec = codecOf<unknown>(this.topic.definition);
    for (const event of this.replayed.splice(0)) {
      const stored = this.page[this.read++] ?? (await this.turnPage());
      if (!stored || !codec.encode(stored.event).equals(codec.encode(event))) return this.found(stored, event);
    }
    return null;
  }

  /** What the log holds beyond all that was replayed. */
  async leftOver(): Promise<Found | null> {
    const stored = this.page[this.read] ?? (await this.turnPage());
    return stored ? this.found(stored, null) : null;
  }

  /** Gives the first event of the next page that has any of this task's. */
  private async turnPage(): Promise<Stored<unknown> | undefined> {
    for (this.page = [], this.read = 1; this.page.length === 0; ) {
      const { value: page } = await this.pages.next();
      if (!page) break;
      const isShared = this.topic === verdicts;
      this.page = isShared ? page.filter(({ event }) => (event as Verdict).stage === this.stage.name) : page;
    }
    return this.page[0];
  }

  private found(stored: Stored<unknown> | undefined, replayed: unknown): Found {
    const show = presenter(this.topic.definition) as (event: unknown) => unknown;
    return {
      topic: this.topic.name,
      offset: stored?.record.offset ?? null,
      recorded: stored ? show(stored.event) : null,
      replayed: replayed ? show(replayed) : null,
    };
  }
}
