import { hash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { access, constants, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { imports } from '../../topology/topics.js';
import type { Import } from '../events/import.js';
import { EVENT_COLUMNS } from '../events/intake/index.js';
import { type Row, readRows } from '../files/rows.js';
import { messageOf, UsageError } from '../runtime/errors.js';
import { importShelf } from '../views/shelves.js';
import { append } from './append.js';
import { type Publication, Publisher } from './publisher.js';
import type { Session } from './session.js';

/** A file's path, or a named stream such as standard input. */
export type EventFile = string | { name: string; bytes: AsyncIterable<Buffer> };

/** An event as users write it: a signal unless its `type` says otherwise. */
export type EventInput = Record<string, unknown>;

export interface Progress {
  /** What is being counted: bytes read, or offsets processed or restored. */
  phase: 'reading' | 'processing' | 'restoring';
  done: number;
  total: number;
}

export interface OpenedFile {
  name: string;
  /** Null if it is not known in advance. */
  size: number | null;
  /** Names this version of a file, if it can be read again. */
  id: string | null;
  /** When it was last written, if that is known. */
  modifiedMs?: number;
  read(): AsyncIterable<Buffer>;
}

const READ_BYTES = 256 * 1024;

/** Checks every file first, so that a misspelt name stops the call before anything is published. */
export function openFiles({ org }: Pick<Session, 'org'>, files: EventFile[]): Promise<OpenedFile[]> {
  return Promise.all(
    files.map(async (file, index) => {
      if (typeof file !== 'string') return { name: file.name, size: null, id: null, read: () => file.bytes };
      const stats = await access(file, constants.R_OK)
        .then(() => stat(file))
        .catch((error: NodeJS.ErrnoException) => {
          throw new UsageError(
            `cannot read ${file}: ${error.code === 'ENOENT' ? 'there is no such file' : messageOf(error)}`,
          );
        });
      if (stats.isDirectory()) throw new UsageError(`cannot read ${file}: it is a folder`);
      const read = () => createReadStream(file, { highWaterMark: READ_BYTES });
      if (!stats.isFile()) return { name: file, size: null, id: null, read };
      const version = JSON.stringify([org, index, resolve(file), stats.size, stats.mtimeMs]);
      return {
        name: file,
        size: stats.size,
        id: hash('sha256', version).slice(0, 32),
        modifiedMs: stats.mtimeMs,
        read,
      };
    }),
  );
}

/** Gives a way to read each of the files that reports how far all of them have got. */
export function countedReads(files: OpenedFile[], onProgress?: (progress: Progress) => void) {
  const total = files.reduce((sum, { size }) => sum + (size ?? 0), 0);
  let done = 0;
  return async function* ({ size, read }: OpenedFile) {
    for await (const chunk of read()) {
      if (size !== null) done += chunk.length;
      onProgress?.({ phase: 'reading', done, total });
      yield chunk;
    }
  };
}

/**
 * Publishes the files in order. One that an interrupted call left unfinished goes on from where it stopped. Gives the
 * way to mark them finished, after which publishing them again starts from the top.
 */
export async function publishOpened(
  session: Session,
  publisher: Publisher,
  files: OpenedFile[],
  onProgress?: (progress: Progress) => void,
): Promise<() => Promise<unknown>> {
  const store = await session.view.catchUp([importShelf]);
  const finished: Import[] = [];
  const counted = countedReads(files, onProgress);
  for (const file of files) {
    const { id, name } = file;
    const earlier = id === null ? null : importShelf.get(store, id);
    const fresh = id === null ? undefined : { id, startedAt: session.now(), rows: 0, isFinished: false };
    const progress = earlier?.isFinished === false ? earlier : fresh;
    const nowMs = () => progress?.startedAt ?? session.now();
    const rows = await publisher.publish(readRows(counted(file), { name, columns: EVENT_COLUMNS }), {
      name,
      nowMs,
      progress,
    });
    if (progress) finished.push({ ...progress, rows, isFinished: true });
  }
  return () => append(session, imports, finished);
}

export async function publishFiles(
  session: Session,
  files: EventFile[],
  onProgress?: (progress: Progress) => void,
): Promise<Publication> {
  const opened = await openFiles(session, files);
  const publisher = await Publisher.open(session);
  const finish = await publishOpened(session, publisher, opened, onProgress);
  await finish();
  return publisher.result;
}

export async function publishEvents(session: Session, publisher: Publisher, events: EventInput[]): Promise<void> {
  const rows: Row[] = events.map((value, index) => ({ line: index + 1, value }));
  await publisher.publish([rows], { name: 'events', nowMs: session.now });
}

export async function publish(session: Session, events: EventInput[]): Promise<Publication> {
  const publisher = await Publisher.open(session);
  await publishEvents(session, publisher, events);
  return publisher.result;
}
