import { UsageError } from '../runtime/errors.js';
import { MAX_EVENT_BYTES } from '../runtime/topic.js';
import { type RawRow, TOO_LARGE } from './row.js';

/** How far to look for the end of a quoted cell. It is past the row limit, so that an oversized row spoils no other. */
export const MAX_QUOTED_BYTES = 32 * MAX_EVENT_BYTES;
const MAX_QUOTED_LINES = MAX_EVENT_BYTES;
const UNCLOSED = 'a cell opens a quote (") and does not close it; put the cell in quotes and double those inside it';

/**
 * Joins the lines of a table into records, since a quoted cell may span lines. A CSV parser lets a stray quote swallow
 * the rows that follow; here it spoils only its own line.
 */
export async function* recordsOf(
  batches: AsyncIterable<RawRow[]>,
  delimiter: string,
  name: string,
): AsyncGenerator<RawRow[]> {
  let open: RawRow[] = [];
  let openBytes = 0;
  const abandoned = () =>
    open.map((raw) => (quotingOf(raw.text, delimiter, false) === 'open' ? { ...raw, fault: UNCLOSED } : raw));

  for await (const lines of batches) {
    const records: RawRow[] = [];
    for (const raw of lines) {
      let quoting = quotingOf(raw.text, delimiter, open.length > 0);
      if (quoting === 'stray') {
        for (const record of abandoned()) records.push(record);
        open = [];
        quoting = quotingOf(raw.text, delimiter, false);
      }
      if (open.length === 0 && quoting === 'closed') {
        records.push(raw);
        continue;
      }
      openBytes = (open.length === 0 ? 0 : openBytes + 1) + Buffer.byteLength(raw.text);
      open.push(raw);
      if (quoting === 'closed') {
        records.push(joined(open, openBytes));
        open = [];
      } else if (openBytes > MAX_QUOTED_BYTES || open.length > MAX_QUOTED_LINES) {
        yield records;
        throw new UsageError(`${name} cannot be read from line ${open[0]?.line} on: ${UNCLOSED}, or ${TOO_LARGE}`);
      }
    }
    yield records;
  }
  yield abandoned();
}

function joined(lines: RawRow[], bytes: number): RawRow {
  const fault = bytes > MAX_EVENT_BYTES ? TOO_LARGE : (lines.find((raw) => raw.fault)?.fault ?? null);
  return { line: (lines[0] as RawRow).line, text: lines.map((raw) => raw.text).join('\n'), fault };
}

/** How a line ends. `stray`: the quote carried over from earlier lines closes mid-cell, so it opened no cell. */
function quotingOf(text: string, delimiter: string, startsOpen: boolean): 'open' | 'closed' | 'stray' {
  let isOpen = startsOpen;
  let isCarried = startsOpen;
  for (let at = text.indexOf('"'); at >= 0; at = text.indexOf('"', at + 1)) {
    if (!isOpen) isOpen = isAtEdge(text, at, -1, delimiter);
    else if (text[at + 1] === '"') at++;
    else if (isCarried && !isAtEdge(text, at, 1, delimiter)) return 'stray';
    else isOpen = isCarried = false;
  }
  return isOpen ? 'open' : 'closed';
}

/** Whether only spaces lie between a quote and the start (-1) or end (1) of its cell. */
function isAtEdge(text: string, quoteAt: number, step: 1 | -1, delimiter: string): boolean {
  let at = quoteAt + step;
  while (text[at] === ' ') at += step;
  return at < 0 || at >= text.length || text[at] === delimiter;
}
