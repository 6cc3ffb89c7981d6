import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DAY_MS } from '../time.js';

const UNUSED_MS = 7 * DAY_MS;
/** A log's id and a view's layout. Nothing else is touched, in case the folder is shared with a user's own files. */
const HASH = /^[\da-f]{12}(\.\w+)?$/;
const SPARE_STORE = /\.spare-\d+$/;

/** Deletes other logs' state, other releases' views and spare stores, once nothing has written to them for a week. */
export function removeUnusedState(stateFolder: string, viewPath: string): void {
  const candidates = [
    ...within(dirname(stateFolder), HASH),
    ...within(stateFolder, SPARE_STORE),
    ...within(dirname(viewPath), HASH),
  ];
  for (const path of candidates) {
    if (path !== stateFolder && path !== viewPath && !isInUse(path)) rmSync(path, { recursive: true, force: true });
  }
}

function within(folder: string, pattern = /./): string[] {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => pattern.test(name)).map((name) => join(folder, name));
}

function isInUse(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  return !stats || Date.now() - stats.mtimeMs < UNUSED_MS || (stats.isDirectory() && within(path).some(isInUse));
}
