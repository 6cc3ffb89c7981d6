import { createReadStream, createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import * as z from 'zod';
import { unpacked } from '../../files/gzip.js';
import { LF, linesOf } from '../../files/lines.js';
import { UsageError } from '../../runtime/errors.js';

const MOST_LINE_BYTES = 64 * 1024 * 1024;
/** Only an event starts so: the ids within one are not followed by an event's type. */
const EVENT_START = /(?=\{\s*"id":\s*"?\w+"?,\s*"type":\s*"\w+Event")/;

const id = z.int().nullish().catch(null);
const text = z.string().transform((value) => value.toWellFormed());
const Event = z.object({
  id: z.union([text, z.number()]).nullish(),
  type: text,
  created_at: z.iso.datetime({ offset: true, local: true }),
  repo: z.object({ id, name: text }),
  actor: z.object({ id, login: text.nullish() }).nullish(),
});

/**
 * Copies a damaged file's whole events to a sound one. The archive has runs of NULs in place of line ends, records that
 * are cut off or run together, and files that end early.
 */
export async function mend(from: string, to: string): Promise<void> {
  async function* events() {
    try {
      for await (const lines of linesOf(unpacked(createReadStream(from), from), LF, MOST_LINE_BYTES))
        yield lines.flatMap((line) => line.text.split('\0').filter(Boolean).flatMap(eventsIn)).join('');
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
    }
  }
  await pipeline(events(), createWriteStream(to));
}

function eventsIn(line: string): string[] {
  const whole = eventOf(line);
  return whole.length > 0 ? whole : line.split(EVENT_START).flatMap(eventOf);
}

function eventOf(json: string): string[] {
  try {
    return [`${JSON.stringify(Event.parse(JSON.parse(json)))}\n`];
  } catch {
    return [];
  }
}
