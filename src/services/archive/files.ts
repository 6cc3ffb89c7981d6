import { readdir } from 'node:fs/promises';
import { UsageError } from '../../runtime/errors.js';

/** Not hidden, as the `._` copies that macOS leaves are. */
const ARCHIVE_FILE = /(?:^|[\\/])[^.\\/][^\\/]*\.(?:(?:nd)?jsonl?|gz)$/i;

/** The paths within a folder, and the folders under it, that may hold events. */
export async function archiveFiles(folder: string): Promise<string[]> {
  const paths = await readdir(folder, { recursive: true }).catch(({ code }) => {
    throw new UsageError(`${folder} is not a folder that can be read (${code})`);
  });
  const files = paths.filter((path) => ARCHIVE_FILE.test(path)).sort();
  if (files.length === 0) throw new UsageError(`${folder} holds no GH Archive files, such as 2026-03-24-9.json.gz`);
  return files;
}
