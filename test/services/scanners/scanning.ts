import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SourceConfig } from '../../../src/config/sources.js';
import { DAY_MS, iso } from '../../../src/runtime/time.js';
import { scanOnce } from '../../../src/services/scanners/index.js';
import { never } from '../../support/log.js';

export const NOW = Date.UTC(2026, 2, 24, 9);
export const daysAgo = (days: number) => iso(NOW - days * DAY_MS);

/** Real replies, which lie beside the project where it is developed. */
export const RECORDED = join(import.meta.dirname, '../../../../shared/data');
export const hasRecordings = existsSync(RECORDED);

/** Gives a function that scans the source, each time from the cursor that the last scan left. */
export function scanner(source: object, env = {}) {
  let cursor = null;
  return async (at = NOW) => {
    const surroundings = { github: undefined, env: { PATH: process.env.PATH, ...env }, folder: tmpdir() };
    const config = SourceConfig.parse({ name: 'test', ...source });
    const { found, outcome } = await scanOnce(config, { org: 'default', at, cursor }, surroundings, never);
    cursor = JSON.parse(JSON.stringify(outcome.cursor)) ?? cursor;
    const signals = found.filter(({ kind }) => kind === 'signal').map(({ event }) => event);
    return { ...outcome, found, signals, titles: signals.map(({ title }) => title) };
  };
}
