import { type ChildProcess, spawn } from 'node:child_process';
import { Readable } from 'node:stream';
import type { SourceOfKind } from '../../config/sources.js';
import { EVENT_COLUMNS, readEvent, type UserEvent } from '../../events/intake/index.js';
import { type Row, readRows } from '../../files/rows.js';
import { messageOf } from '../../runtime/errors.js';
import { iso, SECOND_MS } from '../../runtime/time.js';
import type { Found } from '../../sources/scan.js';
import { accepted, rejected } from './found.js';
import { type ScanContext, ScanFailure, type Scanned } from './scanner.js';

type Source = SourceOfKind<'command'>;

interface Cursor {
  scannedAt: number;
}

const MOST_OUTPUT_MIB = 32;

/** Runs a user's command. What it printed is kept even if it then fails. */
export async function scanCommand(source: Source, context: ScanContext<Cursor>): Promise<Scanned<Cursor>> {
  const { output, failure } = await run(source, context);
  const found: Found[] = [];
  let reason = failure;
  try {
    for await (const rows of readRows(Readable.from(output), { name: 'its output', columns: EVENT_COLUMNS })) {
      for (const each of rows.map((row) => foundIn(row, source.name, context))) {
        // The start and end of the scan are the scan stage's to report.
        if (each.kind !== 'scan' || each.event.type === 'source-score') found.push(each);
        else if (each.event.type === 'scan-failed') reason = each.event.reason ?? 'the command reported a failure';
      }
    }
  } catch (error) {
    reason ??= messageOf(error);
  }
  if (reason !== null) throw new ScanFailure(reason, { found });
  return { items: [], found, cursor: { scannedAt: context.at } };
}

/** Every event is this org's and this source's, or the source would be judged on cycles that look empty. */
function foundIn(row: Row, source: string, { org, at }: ScanContext<Cursor>): Found {
  if ('error' in row) return rejected(row.line, row.error, row.text);
  const fields = Object.entries(row.value).filter(([name]) => !/^(?:org|source)$/i.test(name));
  const value = { ...Object.fromEntries(fields), source };
  return accepted(row.line, row.value, () => withPublishedAt(readEvent(value, at, org), at));
}

/** A signal is observed when it is scanned, so a time of its own can only be when it was published. */
function withPublishedAt(read: UserEvent, scannedAt: number): UserEvent {
  if (read.kind !== 'signal' || read.event.at === scannedAt) return read;
  return { ...read, event: { ...read.event, publishedAt: read.event.publishedAt ?? read.event.at } };
}

function run({ name, command, timeoutSeconds }: Source, { env, folder, cursor, sinceMs, stop }: ScanContext<Cursor>) {
  stop.throwIfAborted();
  const [program, ...rest] = typeof command === 'string' ? [command] : command;
  const child = spawn(program, rest, {
    shell: typeof command === 'string',
    cwd: folder,
    env: { ...env, SLUICE_SCAN_SOURCE: name, SLUICE_SCAN_SINCE: iso(cursor?.scannedAt ?? sinceMs) },
    // Its complaints may quote its secrets, so they go to the terminal and not to the log.
    stdio: ['ignore', 'pipe', 'inherit'],
    detached: process.platform !== 'win32',
  });
  return new Promise<{ output: Buffer[]; failure: string | null }>((resolve) => {
    const output: Buffer[] = [];
    const finish = (failure: string | null) => {
      clearTimeout(timer);
      stop.removeEventListener('abort', onStop);
      resolve({ output, failure });
    };
    const cutShort = (failure: string) => {
      killWithItsChildren(child);
      child.stdout.destroy();
      output.length = 0;
      finish(failure);
    };
    const onStop = () => cutShort('the scan was stopped');
    const timer = setTimeout(cutShort, timeoutSeconds * SECOND_MS, `the command ran for over ${timeoutSeconds} s`);
    stop.addEventListener('abort', onStop);
    let bytes = 0;
    child.stdout.on('data', (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes <= MOST_OUTPUT_MIB * 2 ** 20) output.push(chunk);
      else cutShort(`the command printed more than the limit of ${MOST_OUTPUT_MIB} MiB`);
    });
    child.on('error', ({ code }: NodeJS.ErrnoException) => finish(`the command could not be started: ${code}`));
    child.on('close', (code, signal) =>
      finish(code === 0 ? null : `the command ended with ${signal ?? `status ${code}`}`),
    );
  });
}

function killWithItsChildren(child: ChildProcess): void {
  try {
    if (child.pid !== undefined) process.kill(-child.pid, 'SIGKILL');
  } catch {
    // The group is gone, or this system has none.
    child.kill('SIGKILL');
  }
}
