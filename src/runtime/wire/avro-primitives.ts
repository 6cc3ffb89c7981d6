/** A place in a buffer. Writing past its end moves on and stores nothing, so the caller learns the size it needs. */
export interface Tap {
  buf: Buffer;
  pos: number;
}

/** What `Buffer.write` and `toString` call once they have checked their arguments. */
interface RawBuffer extends Buffer {
  utf8Write(text: string, at: number): number;
  utf8Slice(from: number, to: number): string;
}

/** Up to this many characters, a loop is quicker than a call into Node. */
const SHORT = 20;
const SMALL_INTEGER = 2 ** 30;

export function writeLong(tap: Tap, value: number): void {
  const { buf } = tap;
  let { pos } = tap;
  if (!Number.isSafeInteger(value * 2)) throw new RangeError(`${value} is not a long`);
  let rest = value >= 0 ? value * 2 : -value * 2 - 1;
  for (; rest >= SMALL_INTEGER; rest = Math.floor(rest / 128)) buf[pos++] = (rest & 0x7f) | 0x80;
  for (rest |= 0; rest >= 0x80; rest >>= 7) buf[pos++] = (rest & 0x7f) | 0x80;
  buf[pos] = rest;
  tap.pos = pos + 1;
}

export function readLong(tap: Tap): number {
  const { buf } = tap;
  const first = buf[tap.pos++] ?? endsEarly();
  if (first < 0x80) return (first >> 1) ^ -(first & 1);
  let half = (first & 0x7f) >> 1;
  for (let scale = 64, byte = first; byte >= 0x80; scale *= 128) {
    if (scale > Number.MAX_SAFE_INTEGER) throw new RangeError('a number is too long');
    byte = buf[tap.pos++] ?? endsEarly();
    half += (byte & 0x7f) * scale;
  }
  return first & 1 ? -half - 1 : half;
}

export function writeString(tap: Tap, text: string): void {
  const buf = tap.buf as RawBuffer;
  const { length } = text;
  // Most text is ASCII, so its length is written on that guess.
  const start = tap.pos;
  if (length < 64) buf[tap.pos++] = length * 2;
  else writeLong(tap, length);
  const at = tap.pos;
  tap.pos += length;
  if (length <= SHORT ? writeAscii(buf, at, text) : at + length * 3 <= buf.length && buf.utf8Write(text, at) === length)
    return;
  const bytes = Buffer.byteLength(text);
  tap.pos = start;
  writeLong(tap, bytes);
  if (tap.pos + bytes <= buf.length) buf.utf8Write(text, tap.pos);
  tap.pos += bytes;
}

function writeAscii(buf: Buffer, at: number, text: string): boolean {
  let bits = 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    bits |= code;
    buf[at + index] = code;
  }
  return bits < 0x80;
}

/** A field often holds what it held in the event before. Giving `previous` back spares a string, and later its hash. */
export function readString(tap: Tap, previous: string): string {
  const buf = tap.buf as RawBuffer;
  const length = readLong(tap);
  const start = tap.pos;
  tap.pos += length;
  if (length < 0 || tap.pos > buf.length) endsEarly();
  if (length !== previous.length || length > SHORT) return buf.utf8Slice(start, tap.pos);
  for (let index = 0; index < length; index++) {
    const code = previous.charCodeAt(index);
    if (code !== buf[start + index] || code >= 0x80) return buf.utf8Slice(start, tap.pos);
  }
  return previous;
}

export function writeDouble(tap: Tap, value: number): void {
  if (tap.pos + 8 <= tap.buf.length) tap.buf.writeDoubleLE(value, tap.pos);
  tap.pos += 8;
}

export function readDouble(tap: Tap): number {
  tap.pos += 8;
  return tap.pos > tap.buf.length ? endsEarly() : tap.buf.readDoubleLE(tap.pos - 8);
}

/** A boolean is 0 or 1. The branch of a nullable value is 0 or 2. */
export function readFlag(tap: Tap, set: number): boolean {
  const byte = tap.buf[tap.pos++] ?? endsEarly();
  if (byte !== 0 && byte !== set) throw new RangeError(`${byte} is neither branch of a choice`);
  return byte === set;
}

/** The count before a block is never trusted: four corrupt bytes could otherwise exhaust the heap. */
export function readBlocks<Item>(tap: Tap, readItem: (tap: Tap) => Item): Item[] {
  const items: Item[] = [];
  for (let count = readLong(tap); count !== 0; count = readLong(tap)) {
    if (count < 0) readLong(tap);
    for (let left = Math.abs(count); left > 0; left--) {
      const start = tap.pos;
      items.push(readItem(tap));
      // An item that takes no bytes could be repeated without end too.
      if (!(tap.pos > start && tap.pos <= tap.buf.length)) throw new RangeError('a list is longer than its record');
    }
  }
  return items;
}

function endsEarly(): never {
  throw new RangeError('it ends early');
}
