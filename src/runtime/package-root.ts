import { createRequire } from 'node:module';
import { dirname } from 'node:path';

/** The folder that holds Sluice's package.json, wherever it is built or installed. */
export function packageRoot(): string {
  return dirname(createRequire(import.meta.url).resolve('sluice/package.json'));
}
