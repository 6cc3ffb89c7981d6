import { batches, imports, TOPIC_OF } from '../../topology/topics.js';
import type { Batch } from '../events/batch.js';
import type { Decision } from '../events/decision.js';
import type { Import } from '../events/import.js';
import { readEvent, type UserEvent } from '../events/intake/index.js';
import type { Row } from '../files/rows.js';
import { BadEvent } from '../runtime/errors.js';
import { deadLetters } from '../runtime/system-topics.js';
import { MAX_EVENT_BYTES } from '../runtime/topic.js';
import { Outbox } from '../runtime/wire/outbox.js';
import { FileOrder } from './file-order.js';
import type { Session } from './session.js';

const APPEND_BYTES = 900 * 1024;
export const MOST_LISTED = 20;

export interface Rejection {
  file: string;
  line: number;
  cause: string;
}

export interface Publication {
  published: number;
  rejected: number;
  /** The first few. All are in `dead-letters`. */
  rejections: Rejection[];
  /** Rows passed over because an interrupted call had already published them. */
  resumed: number;
}

/** Where rows come from. */
export interface Origin {
  name: string;
  /** The time of rows that give none. */
  nowMs(): number;
  /** Present if the rows can be read again: how far an earlier call got. */
  progress?: Import;
}

/** Turns rows into events and dead letters, and appends them in batches. */
export class Publisher {
  readonly result: Publication = { published: 0, rejected: 0, rejections: [], resumed: 0 };
  /** How many of the rejected rows an interrupted call had already dead-lettered. */
  rejectedBefore = 0;
  private readonly outbox: Outbox;
  private readonly order = new FileOrder();
  private progress: Import | undefined;
  private isHolding = false;

  /** With `settle`, events take effect in the order given, across topics. */
  private constructor(
    private readonly session: Session,
    private readonly settle?: () => Promise<void>,
  ) {
    this.outbox = new Outbox(session.wire, session.partitioner);
  }

  static async open(session: Session, settle?: () => Promise<void>): Promise<Publisher> {
    await session.wire.prepareToWrite([...Object.values(TOPIC_OF), deadLetters]);
    return new Publisher(session, settle);
  }

  /** Whatever was read before a fault in the input is published. Gives how many rows there were. */
  async publish(batches: AsyncIterable<Row[]> | Iterable<Row[]>, origin: Origin): Promise<number> {
    const { progress } = origin;
    const done = progress?.rows ?? 0;
    const eventIn = eventReader(this.session.org);
    let rows = 0;
    try {
      for await (const batch of batches) {
        const nowMs = origin.nowMs();
        for (const row of batch) {
          const read = eventIn(row, nowMs);
          const mustSettle = typeof read !== 'string' && this.order.mustSettleBefore(read);
          if (rows < done) {
            this.passOver(read, row, origin);
          } else {
            if (mustSettle && this.settle) await this.flush(rows).then(this.settle);
            this.add(read, row, origin, nowMs);
            this.progress = progress;
          }
          rows++;
          if (this.outbox.bytes > APPEND_BYTES && progress) await this.flush(rows);
        }
        // Input that cannot be read again may be a live pipe, and must not wait for more.
        if (!progress) await this.flush(rows);
      }
    } finally {
      await this.flush(rows);
    }
    return rows;
  }

  /** As `publish`, but nothing is appended until `appendHeld`. */
  async hold(batches: AsyncIterable<Row[]>, origin: Origin): Promise<void> {
    this.isHolding = true;
    await this.publish(batches, origin);
  }

  get heldBytes(): number {
    return this.outbox.bytes;
  }

  /** All that is held and the note of its key are appended as one. */
  async appendHeld(batch: Batch | null): Promise<void> {
    if (batch) this.outbox.add(batches, batch);
    this.isHolding = false;
    await this.flush(0);
  }

  private add(read: UserEvent | string, row: Row, origin: Origin, at: number): void {
    let cause = read;
    try {
      if (typeof read !== 'string') this.outbox.add(TOPIC_OF[read.kind], read.event, MAX_EVENT_BYTES);
    } catch (error) {
      cause = causeOf(error);
    }
    if (typeof cause !== 'string') {
      this.result.published++;
      return;
    }
    const text = ('error' in row ? row.text : JSON.stringify(row.value)).slice(0, MAX_EVENT_BYTES);
    const where = { stage: null, position: null, file: origin.name, line: row.line };
    this.outbox.add(deadLetters, { org: this.session.org, at, cause, ...where, text });
    this.reject(cause, row, origin);
  }

  private passOver(read: UserEvent | string, row: Row, origin: Origin): void {
    this.result.resumed++;
    if (typeof read !== 'string') return;
    this.rejectedBefore++;
    this.reject(read, row, origin);
  }

  private reject(cause: string, { line }: Row, { name }: Origin): void {
    if (this.result.rejected++ < MOST_LISTED) this.result.rejections.push({ file: name, line, cause });
  }

  /** The rows and the note of how far they reach are appended as one. */
  private async flush(rows: number): Promise<void> {
    if (this.outbox.bytes === 0 || this.isHolding) return;
    if (this.progress) this.outbox.add(imports, { ...this.progress, rows });
    await this.session.log.append(this.outbox.take());
  }
}

/** Makes events of one file's rows, in order. For a bad row it gives the cause. */
export function eventReader(org: string): (row: Row, nowMs: number) => UserEvent | string {
  const undos = new Map<string, number>();
  return (row, nowMs) => {
    if ('error' in row) return row.error;
    try {
      const read = readEvent(row.value, nowMs, org);
      if (read.kind === 'decision') tellApart(read.event, undos);
      return read;
    } catch (error) {
      return causeOf(error);
    }
  };
}

/** Triage takes an UNDO that comes twice for a rerun. Two in one file mean two, so each gets its own millisecond. */
function tellApart(event: Decision, undos: Map<string, number>): void {
  if (event.decision !== 'UNDO') return;
  const key = `${event.org}\n${event.at}\n${event.subject}`;
  const earlier = undos.get(key) ?? 0;
  undos.set(key, earlier + 1);
  event.at += earlier;
}

function causeOf(error: unknown): string {
  if (error instanceof BadEvent) return error.message;
  throw error;
}
