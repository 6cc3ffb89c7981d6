import { closeSync, mkdirSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import { tryLock } from 'fs-native-extensions';
import { storageError } from './errors.js';

/** Takes a lock that the system frees when the process dies. Gives the way to free it, or null if it is held. */
export function lockFile(path: string): (() => void) | null {
  let fd: number;
  try {
    mkdirSync(dirname(path), { recursive: true });
    fd = openSync(path, 'a+');
  } catch (error) {
    throw storageError(`lock ${path}`, error);
  }
  if (tryLock(fd)) return () => closeSync(fd);
  closeSync(fd);
  return null;
}
