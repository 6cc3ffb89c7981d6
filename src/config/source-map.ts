import * as z from 'zod';
import { httpUrl, text } from './fields.js';

const StepModels = z.strictObject({ model: text, fallback: text.optional() });

const BigQueryConfig = z.strictObject({
  /** The Google Cloud project that pays. */
  project: text,
  location: text.default('US'),
  dailyGb: z.number().min(0).default(100),
  /** An emulator or a proxy. Google's credentials are sent to it only over https. */
  baseUrl: httpUrl.optional(),
});
export type BigQueryConfig = z.output<typeof BigQueryConfig>;

const Section = z.strictObject({
  product: text.optional(),
  site: text.optional(),
  ownOwners: z.array(text).default([]),
  exclusions: z.array(text).default([]),
  rollups: z.array(text).max(200).default([]),
  /** Each step's models, where they are not those under `llm`. */
  plan: StepModels.optional(),
  rank: StepModels.optional(),
  resultsPerQuery: z.int().min(1).max(1000).default(50),
  dailyBuilds: z.int().min(0).default(20),
  archive: text.optional(),
  bigquery: BigQueryConfig.optional(),
});

/** A key with nothing under it is an empty section. */
export const MapConfig = Section.nullish().transform((section) => section ?? Section.parse({}));
export type MapConfig = z.output<typeof MapConfig>;

/** The caps, which steps enforce. All else reaches them in a build's brief. */
export function mapSettingsFrom({ dailyBuilds, bigquery }: MapConfig) {
  return { dailyBuilds, dailyBytes: Math.round((bigquery?.dailyGb ?? 0) * 1e9) };
}
