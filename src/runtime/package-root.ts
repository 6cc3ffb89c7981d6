import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** The folder that holds Sluice's package.json, wherever it is built or installed. */
export function packageRoot(): string {
  return dirname(createRequire(import.meta.url).resolve('sluice/package.json'));
}

export function packageVersion(): string {
  return JSON.parse(readFileSync(join(packageRoot(), 'package.json'), 'utf8')).version;
}
