import { type Command, InvalidArgumentError, Option } from 'commander';
import { DEFAULT_CONFIG, DEFAULT_DATA } from '../app/options.js';
import { readTime } from '../events/intake/times.js';
import { messageOf } from '../runtime/errors.js';
import { DAY_MS, HOUR_MS } from '../runtime/time.js';

export interface GlobalOptions {
  data?: string;
  brokers?: string;
  registry?: string;
  prefix?: string;
  config?: string;
  org?: string;
  threads?: number;
  json?: boolean;
}

export function addGlobalOptions(program: Command): void {
  const options = [
    new Option('--data <dir>', `the embedded log and local state (default: ./${DEFAULT_DATA})`),
    new Option('--brokers <list>', 'use Kafka: host:port, with commas between'),
    new Option('--registry <url>', 'a schema registry'),
    new Option('--prefix <text>', "goes before Kafka's topic and group names"),
    new Option('--config <file>', `the config (default: ./${DEFAULT_CONFIG}, if there is one)`),
    new Option('--org <name>', 'the org (default: default)'),
    new Option('--threads <count>', 'the most threads for stages (default: one a core)').argParser(wholeNumber(1)),
    new Option('--json', 'print lists as JSON Lines, and reports as one object'),
  ];
  for (const option of options) {
    const variable = `SLUICE_${option.name().toUpperCase()}`;
    // Compose files and CI leave variables empty to mean that they are not set.
    const isOff = option.isBoolean() ? /^(|0|false|no|off)$/i : /^$/;
    if (isOff.test(process.env[variable] ?? '')) delete process.env[variable];
    program.addOption(option.env(variable));
  }
}

export function wholeNumber(least: number): (text: string) => number {
  return (text) => {
    if (/^\d{1,15}$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number, from ${least} up.`);
  };
}

export function fraction(text: string): number {
  if (text.trim() !== '' && Number(text) >= 0 && Number(text) <= 1) return Number(text);
  throw new InvalidArgumentError('It must be a number from 0 to 1.');
}

/** For an option that may be repeated, or given a list with commas. */
export function list(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(',').map((item) => item.trim())].filter(Boolean);
}

/** A time as an event may give it, or so many hours or days ago. */
export function timeMs(text: string): number {
  const [, count, unit] = /^(\d+)([hd])$/.exec(text) ?? [];
  if (count) return Date.now() - Number(count) * (unit === 'h' ? HOUR_MS : DAY_MS);
  try {
    const ms = readTime('It', text);
    if (ms !== null) return ms;
  } catch (error) {
    throw new InvalidArgumentError(`${messageOf(error)}, or like 7d or 12h.`);
  }
  throw new InvalidArgumentError('It must be a time.');
}
