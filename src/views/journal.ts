import { groupBy } from '../runtime/group-by.js';
import type { Stored } from '../runtime/read-topic.js';
import type { Span } from '../runtime/time.js';
import type { Topic } from '../runtime/topic.js';
import { codecOf } from '../runtime/wire/codec.js';
import { type Fold, keyPart, under, type ViewStore } from './view-store.js';

const PAGE_ROWS = 1024;
/** A page with fewer rows and bytes than this is written again with the next ones, so that a trickle makes few pages. */
const OPEN_PAGE_ROWS = 256;
const OPEN_PAGE_BYTES = 128 * 1024;

export interface JournalLayout<Event> {
  /** How many 32-bit cells describe an event. */
  width: number;
  /** Where among them its time lies, by which a query skips whole pages. */
  timeCell: number;
  fill(event: Event, cells: Int32Array, at: number): void;
  /** One line of text to search, if the journal is searched. */
  lineOf?(event: Event): string;
}

/** The least and the greatest in a page. */
type Times = [firstMs: number, lastMs: number];

/** All that is kept of an event until its page is written. */
interface Row extends Pick<Stored<unknown>, 'record' | 'start' | 'end'> {
  org: string;
  cellsAt: number;
  line: string | undefined;
}

export interface JournalPage {
  number: number;
  /** Row after row. Each has the layout's cells, then the end of its event's bytes. */
  cells: Int32Array;
}

/**
 * Keeps every event of a private topic, by org, in pages that are only appended. A query scans a few cells an event and decodes
 * only what they select. That is quick at millions of events, and spares folding the random writes of a keyed index.
 */
export class Journal<Event extends { org: string }> implements Fold<Event> {
  readonly stride: number;
  private scratch = Buffer.allocUnsafe(0);
  private drafted = new Int32Array(0);

  constructor(
    readonly name: string,
    readonly topic: Topic<Event>,
    private readonly layout: JournalLayout<Event>,
  ) {
    this.stride = layout.width + 1;
  }

  /** `onEvent` sees each event on its way. */
  apply(stored: Iterable<Stored<Event>>, store: ViewStore, onEvent?: (event: Event) => void): void {
    const { width, fill, lineOf } = this.layout;
    const rows: Row[] = [];
    for (const { event, record, start, end } of stored) {
      const cellsAt = rows.length * width;
      if (cellsAt + width > this.drafted.length) {
        const larger = new Int32Array((cellsAt + width) * 2);
        larger.set(this.drafted);
        this.drafted = larger;
      }
      fill(event, this.drafted, cellsAt);
      rows.push({ org: event.org, record, start, end, cellsAt, line: lineOf?.(event) });
      onEvent?.(event);
    }
    for (const [org, own] of groupBy(rows, ({ org }) => org)) {
      for (let first = 0; first < own.length; first += PAGE_ROWS)
        this.append(store, org, own.slice(first, first + PAGE_ROWS));
    }
  }

  /** Newest first, and only those whose times reach into the span. */
  *pages(store: ViewStore, org: string, span: Span = {}): Generator<JournalPage> {
    const { sinceMs = -Infinity, untilMs = Infinity } = span;
    const key = [this.name, keyPart(org)];
    for (const entry of [...store.values.getRange(under([...key, 'times']))].reverse()) {
      const [firstMs, lastMs] = entry.value as Times;
      const number = entry.key.at(-1) as number;
      if (lastMs >= sinceMs && firstMs < untilMs)
        yield { number, cells: cellsOf(store.peek([...key, 'cells', number])) };
    }
  }

  /** The events of the page whose rows start at these cells. */
  decode(store: ViewStore, org: string, { number, cells }: JournalPage, starts: number[]): Event[] {
    if (starts.length === 0) return [];
    const bytes = store.peek([this.name, keyPart(org), 'events', number]);
    const codec = codecOf<Event>(this.topic.definition);
    return starts.map((start) => codec.decode(bytes, start === 0 ? 0 : (cells[start - 1] as number)).value);
  }

  /** The events whose cells pass the test, newest first. */
  *find(
    store: ViewStore,
    org: string,
    test: (cells: Int32Array, start: number) => boolean,
    span?: Span,
  ): Generator<Event> {
    for (const page of this.pages(store, org, span)) {
      const starts: number[] = [];
      for (let start = page.cells.length - this.stride; start >= 0; start -= this.stride) {
        if (test(page.cells, start)) starts.push(start);
      }
      yield* this.decode(store, org, page, starts);
    }
  }

  /** The page's lines, each ending in a newline. Valid only until the next read, and so not copied. */
  text(store: ViewStore, org: string, page: number): Buffer {
    const bytes = store.bytes.getBinaryFast([this.name, keyPart(org), 'text', page]) as Buffer;
    // It is the start of a larger buffer, and Node's own search would run on past its length.
    return bytes.subarray(0, bytes.length);
  }

  /** Kept apart from the pages, so that folding never reads a full one, which would leave it in resident memory. */
  private extentOf(store: ViewStore, org: string): { count: number; lastRows: number; lastBytes: number } {
    return store.get([this.name, keyPart(org)]) ?? { count: 0, lastRows: 0, lastBytes: 0 };
  }

  private append(store: ViewStore, org: string, rows: Row[]): void {
    const { stride, layout } = this;
    const key = [this.name, keyPart(org)];
    const { count, lastRows, lastBytes } = this.extentOf(store, org);
    const isOpen = count > 0 && lastRows < OPEN_PAGE_ROWS && lastBytes < OPEN_PAGE_BYTES;
    const number = isOpen ? count - 1 : count;
    const extend = (part: string, bytes: Buffer) => {
      const before = isOpen ? store.bytes.getBinary([...key, part, number]) : undefined;
      store.bytes.putSync([...key, part, number], before ? Buffer.concat([before, bytes]) : bytes);
    };

    const cells = new Int32Array(rows.length * stride);
    const base = isOpen ? lastBytes : 0;
    let [firstMs, lastMs] = store.get<Times>([...key, 'times', number]) ?? [Infinity, -Infinity];
    let end = 0;
    rows.forEach((row, index) => {
      end = this.copy(row, end);
      for (let cell = 0; cell < layout.width; cell++)
        cells[index * stride + cell] = this.drafted[row.cellsAt + cell] as number;
      cells[(index + 1) * stride - 1] = base + end;
      const ms = timeAt(cells, index * stride + layout.timeCell);
      firstMs = Math.min(firstMs, ms);
      lastMs = Math.max(lastMs, ms);
    });
    extend('events', this.scratch.subarray(0, end));
    extend('cells', Buffer.from(cells.buffer));
    if (layout.lineOf) extend('text', Buffer.from(`${rows.map(({ line }) => line).join('\n')}\n`));
    store.put([...key, 'times', number], [firstMs, lastMs] satisfies Times);
    store.put(key, { count: number + 1, lastRows: (isOpen ? lastRows : 0) + rows.length, lastBytes: base + end });
  }

  /** Copies the event's bytes as the log has them. They name their schema. */
  private copy({ record, start, end }: Row, at: number): number {
    const needed = at + end - start;
    if (needed > this.scratch.length) this.scratch = Buffer.concat([this.scratch], needed * 2);
    (record.value as Buffer).copy(this.scratch, at, start, end);
    return needed;
  }
}

/** A copy, and so aligned. */
function cellsOf(bytes: Buffer): Int32Array {
  const copy = Buffer.allocUnsafeSlow(bytes.length);
  bytes.copy(copy);
  return new Int32Array(copy.buffer);
}

/** A time takes two cells. */
export function putTime(cells: Int32Array, at: number, ms: number): void {
  cells[at] = Math.floor(ms / 2 ** 24);
  cells[at + 1] = ms % 2 ** 24;
}

export function timeAt(cells: Int32Array, at: number): number {
  return (cells[at] as number) * 2 ** 24 + (cells[at + 1] as number);
}
