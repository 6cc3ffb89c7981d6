import { closeSync, mkdirSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import { tryLock } from 'fs-native-extensions';

/** Takes a lock that the system frees when the process dies. Gives the way to free it, or null if it is held. */
export function lockFile(path: string): (() => void) | null {
  mkdirSync(dirname(path), { recursive: true });
  const fd = openSync(path, 'a+');
  if (tryLock(fd)) return () => closeSync(fd);
  closeSync(fd);
  return null;
}
