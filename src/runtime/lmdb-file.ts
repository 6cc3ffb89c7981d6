import { randomUUID } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
// biome-ignore syntax/correctness/noTypeOnlyImportAttributes: TypeScript allows this one attribute.
import type { Database, RootDatabase } from 'lmdb' with { 'resolution-mode': 'require' };
import { open } from 'lmdb';

// lmdb's types for ES modules do not compile, and would fail a user's project that checks its libraries.
export type { Database, RootDatabase };

const MOST_READERS = 512;
/** A cache line for each reader, after a short header. */
const LOCK_FILE_BYTES = (MOST_READERS + 64) * 64;
const HEADER_BYTES = 2 * 4096;

/** Opens or creates a database that processes share. A commit is on disk before any reader can see it. */
export function openLmdb(path: string): RootDatabase {
  mkdirSync(dirname(path), { recursive: true });
  reserve(`${path}-lock`);
  const isNew = sizeOf(path) === 0;
  try {
    return open({ path, noSubdir: true, overlappingSync: false, maxReaders: MOST_READERS });
  } catch (error) {
    // A full disk may have taken half of the header, which would pass for damage ever after.
    if (isNew && sizeOf(path) > 0 && sizeOf(path) < HEADER_BYTES) truncateSync(path);
    throw error;
  }
}

function sizeOf(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0;
}

/** How much of the database its file holds, from 0 to 1. Reading a page past the file's end kills the process. */
export function shareOnDisk(root: RootDatabase, path: string): number {
  const { lastPageNumber, pageSize } = root.getStats() as { lastPageNumber: number; pageSize: number };
  return Math.min(1, sizeOf(path) / ((lastPageNumber + 1) * pageSize));
}

/**
 * LMDB would map a sparse lock file, and on a full disk the first touch of it kills the process. The file is never
 * opened here under its own name, since closing it would drop this process's locks on it.
 */
function reserve(lockPath: string): void {
  if (existsSync(lockPath)) return;
  const draft = `${lockPath}.${randomUUID()}`;
  try {
    writeFileSync(draft, Buffer.alloc(LOCK_FILE_BYTES));
    try {
      linkSync(draft, lockPath);
    } catch {
      // Another process was first, or the file system has no links and LMDB will make the file.
    }
  } finally {
    rmSync(draft, { force: true });
  }
}
