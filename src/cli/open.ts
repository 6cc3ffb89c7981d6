import type { Command } from 'commander';
import type { SluiceOptions } from '../app/options.js';
import { openSluice, type Sluice } from '../app/sluice.js';
import { kafkaSettings } from '../runtime/kafka/settings.js';
import type { Logger } from '../runtime/logger.js';
import type { GlobalOptions } from './options.js';
import { warn } from './output.js';

/** A passing command says only what goes wrong, in plain words. */
const terminalLogger: Logger = {
  info() {},
  warn: (fields, message) => warn(`sluice: ${message} (${Object.values(fields).join(', ')})`),
};

export function sluiceOptionsOf(command: Command): SluiceOptions {
  const { data, brokers, registry, prefix, config, org, threads } = command.optsWithGlobals<GlobalOptions>();
  const kafka =
    brokers === undefined
      ? undefined
      : { brokers: brokers.split(',').map((broker) => broker.trim()), prefix, ...kafkaSettings(process.env) };
  return { data, kafka, registry, config, org, threads, logger: terminalLogger };
}

/** Opens what the command's global options name, for as long as the work takes. */
export async function withSluice(
  command: Command,
  work: (sluice: Sluice, isJson: boolean) => Promise<void>,
  extra: SluiceOptions = {},
): Promise<void> {
  const sluice = await openSluice({ ...sluiceOptionsOf(command), ...extra });
  try {
    await work(sluice, command.optsWithGlobals<GlobalOptions>().json === true);
  } finally {
    await sluice.close();
  }
}
