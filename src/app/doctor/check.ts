import type { Connection, LoadedConfig } from '../options.js';

/** What a check may look at. It gets no open log, since that is one of the things in doubt. */
export interface Patient extends LoadedConfig {
  connection: Connection;
  env: Record<string, string | undefined>;
  now(): number;
  /** Aborted when the checks' time is up. */
  stop: AbortSignal;
}

/** Spends nothing and delivers nothing. Gives what it found, or throws what is wrong; neither holds a secret. */
export interface Check {
  name: string;
  run(): Promise<string | { skipped: string }>;
}

export function skipped(name: string, why: string): Check {
  return { name, run: async () => ({ skipped: why }) };
}
