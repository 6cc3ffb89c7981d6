import { UsageError } from '../runtime/errors.js';
import { MAX_EVENT_BYTES } from '../runtime/topic.js';
import { PartialRow, type RawRow, rawRow } from './row.js';

const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,[]{}');
const SPACE = 0x20;
const REMARK_STARTS = Buffer.from('/#`');

/**
 * Cuts JSON that is not laid out a row to a line into its rows: the elements of top-level arrays, and top-level objects.
 * It only finds where each row ends. `JSON.parse` judges the row, so a bad one does not spoil the others.
 */
export async function* elementsOf(
  chunks: AsyncIterable<Buffer>,
  newline: number,
  name: string,
): AsyncGenerator<RawRow[]> {
  const cutter = new Cutter(newline);
  for await (const chunk of chunks) yield cutter.cut(chunk);
  const rest = cutter.rest();
  if (rest) yield [rest];
  if (cutter.isInArray) {
    const where = rest ? `the row at line ${rest.line} is never closed` : 'its closing ] is missing';
    throw new UsageError(`${name} is a cut-off or damaged JSON array: ${where}`);
  }
}

class Cutter {
  isInArray = false;
  private readonly partial = new PartialRow(MAX_EVENT_BYTES);
  private line = 1;
  /** Where the open row starts; 0 between rows. */
  private rowLine = 0;
  private depth = 0;
  private isInRemark = false;
  private isInString = false;
  private isEscaped = false;

  constructor(private readonly newline: number) {}

  cut(chunk: Buffer): RawRow[] {
    const rows: RawRow[] = [];
    let start = 0;
    for (let at = 0; at < chunk.length; at++) {
      const byte = chunk[at] as number;
      if (this.rowLine === 0 && this.startsRow(byte)) {
        this.rowLine = this.line;
        this.isInRemark = REMARK_STARTS.includes(byte);
        start = at;
      }
      if (this.rowLine !== 0) {
        // A row that is no object or list, such as `null`, ends before the byte that follows it.
        const isPast = this.depth === 0 && !this.isInString && this.separates(byte);
        if (isPast || this.closes(byte)) {
          this.partial.add(chunk.subarray(start, isPast ? at : at + 1));
          rows.push(rawRow(this.rowLine, this.partial.take()));
          this.rowLine = 0;
          if (isPast && byte === CLOSE_LIST) this.isInArray = false;
        }
      }
      if (byte === this.newline) this.line++;
    }
    if (this.rowLine !== 0) this.partial.add(chunk.subarray(start));
    return rows;
  }

  rest(): RawRow | null {
    return this.rowLine === 0 ? null : rawRow(this.rowLine, this.partial.take());
  }

  private startsRow(byte: number): boolean {
    if (byte !== (this.isInArray ? CLOSE_LIST : OPEN_LIST)) return byte > SPACE && byte !== COMMA;
    this.isInArray = !this.isInArray;
    return false;
  }

  private separates(byte: number): boolean {
    if (this.isInRemark) return byte === this.newline;
    return byte === COMMA || byte === this.newline || (byte === CLOSE_LIST && this.isInArray);
  }

  private closes(byte: number): boolean {
    if (this.isInRemark) return false;
    if (this.isInString) {
      // No JSON string spans lines, so a missing quote spoils only its own line.
      if (byte === this.newline || (byte === QUOTE && !this.isEscaped)) this.isInString = false;
      this.isEscaped = this.isInString && byte === BACKSLASH && !this.isEscaped;
    } else if (byte === QUOTE) this.isInString = true;
    else if (byte === OPEN_OBJECT || byte === OPEN_LIST) this.depth++;
    else if ((byte === CLOSE_OBJECT || byte === CLOSE_LIST) && this.depth > 0) return --this.depth === 0;
    return false;
  }
}
