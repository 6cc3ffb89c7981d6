import * as z from 'zod';
import { DeliveriesConfig, deliverySettingsFrom } from './deliveries.js';
import { text } from './fields.js';
import { LlmConfig, llmSettingsFrom } from './llm.js';
import { MapConfig, mapSettingsFrom } from './source-map.js';
import { GitHubConfig, listedFrom, SourcesConfig } from './sources.js';

/** `sluice.yaml`: what one org watches, and the services that it uses. */
export const Config = z
  .strictObject({
    icp: text.optional(),
    llm: LlmConfig.optional(),
    sources: SourcesConfig,
    deliveries: DeliveriesConfig,
    github: GitHubConfig.optional(),
    map: MapConfig,
  })
  .refine(({ icp, llm }) => !llm || icp, {
    path: ['icp'],
    error: 'llm needs an icp: describe your ideal customer, so that signals can be scored against it',
  });
export type Config = z.output<typeof Config>;

/**
 * What steps need of a config. It is written to the log, so it holds no secret. Outside calls take their endpoints,
 * keys and commands from the config of the process that makes them, never from the log.
 */
export function settingsFrom(config: Config) {
  return {
    sources: config.sources.map(listedFrom),
    analysis: config.llm && config.icp ? { icp: config.icp } : null,
    deliveries: config.deliveries?.map(deliverySettingsFrom) ?? [],
    llm: config.llm ? llmSettingsFrom(config.llm) : null,
    map: mapSettingsFrom(config.map),
  };
}
export type Settings = ReturnType<typeof settingsFrom>;
