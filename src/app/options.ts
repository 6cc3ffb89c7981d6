import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type * as z from 'zod';
import { Config } from '../config/config.js';
import { parseSettings, readSettingsFile } from '../config/settings-file.js';
import type { Observation } from '../runtime/environment.js';
import type { KafkaOptions } from '../runtime/kafka/options.js';
import type { Logger } from '../runtime/logger.js';

export const DEFAULT_DATA = '.sluice';
export const DEFAULT_CONFIG = 'sluice.yaml';

export interface SluiceOptions {
  /** The folder of the embedded log and the local state. Default: `./.sluice`. */
  data?: string;
  /** Use Kafka in place of the embedded log. */
  kafka?: Omit<KafkaOptions, 'prefix'> & { prefix?: string };
  /** The URL of a schema registry. */
  registry?: string;
  /** A config file, or a config itself. Default: `./sluice.yaml`, if there is one. */
  config?: string | z.input<typeof Config>;
  /** The org of queries, and of events that name none. Default: `default`. */
  org?: string;
  /** The most threads to run stages on. Default: one a core. */
  threads?: number;
  /** Where keys are looked up. Default: `process.env`. */
  env?: Record<string, string | undefined>;
  /** The clock, in epoch milliseconds. Default: `Date.now`. */
  now?(): number;
  /** Default: silence. */
  logger?: Logger;
  /** Hears of each task's restores and commits. */
  observe?(observation: Observation): void;
}

/** How to reach the log. Plain data, so that it can be posted to a worker thread. */
export interface Connection {
  data: string;
  kafka: KafkaOptions | null;
  registry: string | null;
}

export function connectionOf({ data = DEFAULT_DATA, kafka, registry }: SluiceOptions): Connection {
  return {
    data: resolve(data),
    kafka: kafka ? { ...kafka, prefix: kafka.prefix ?? '' } : null,
    registry: registry ?? null,
  };
}

export interface LoadedConfig {
  config: Config;
  /** Whether there is one at all. A process without a config leaves the logged settings as they are. */
  hasConfig: boolean;
  /** It was given as an object, so there is no file to edit or to read again. */
  isConfigInline: boolean;
  /** The file that it came from, or would be in. */
  configPath: string;
  /** What its relative paths start from. */
  configFolder: string;
}

/** YAML has two extensions, and a config under the other must not be passed over in silence. */
export function defaultConfig(): string {
  return [DEFAULT_CONFIG, 'sluice.yml'].find((name) => existsSync(name)) ?? DEFAULT_CONFIG;
}

export async function loadConfig(given: SluiceOptions['config']): Promise<LoadedConfig> {
  const name = typeof given === 'string' ? given : defaultConfig();
  const path = resolve(name);
  const isFile = typeof given === 'string' || (given === undefined && existsSync(path));
  const config = parseSettings(
    Config,
    isFile ? await readSettingsFile(name) : (given ?? {}),
    isFile ? name : 'the config',
  );
  const isConfigInline = typeof given === 'object';
  return { config, hasConfig: isFile || isConfigInline, isConfigInline, configPath: path, configFolder: dirname(path) };
}
