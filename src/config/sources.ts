import * as z from 'zod';
import { hours } from '../../topology/policy/settings.js';
import type { ScannerKind } from '../events/scan.js';
import { repoOf } from '../identity/subject.js';
import { httpUrl, text } from './fields.js';

const repo = text.refine((name) => repoOf(name) !== null, 'expected a GitHub repo such as acme/widget');

const common = {
  name: text.max(200).regex(/^\P{Cc}*$/u, 'expected a name on one line'),
  cooldownHours: hours.optional(),
};
const lookbackDays = z.number().positive().max(36_500).default(7);

export const SourceConfig = z.discriminatedUnion('kind', [
  z.strictObject({
    ...common,
    kind: z.literal('github-repo'),
    /** The repo is the name, so that a KILL of the repo pauses its scans. */
    name: repo,
    include: z
      .array(z.enum(['issues', 'releases']))
      .min(1)
      .default(['issues', 'releases']),
    lookbackDays,
  }),
  z.strictObject({
    ...common,
    kind: z.literal('github-search'),
    query: z.string().trim().default(''),
    minStars: z.int().min(0).default(10),
    limit: z.int().min(1).max(1000).default(30),
    lookbackDays,
  }),
  z.strictObject({
    ...common,
    kind: z.literal('hacker-news'),
    query: text.optional(),
    minPoints: z.int().min(0).default(0),
    baseUrl: httpUrl.optional(),
    lookbackDays,
  }),
  z.strictObject({ ...common, kind: z.literal('feed'), url: httpUrl, lookbackDays }),
  z.strictObject({
    ...common,
    kind: z.literal('command'),
    /** A line for the shell, or a program and its arguments. */
    command: z.union([text, z.tuple([text], z.string())]),
    timeoutSeconds: z.number().positive().max(86_400).default(300),
  }),
  z.strictObject({ ...common, kind: z.literal('outside') }),
]);
export type SourceConfig = z.output<typeof SourceConfig>;
export type SourceOfKind<Kind> = Extract<SourceConfig, { kind: Kind }>;

/** A key with nothing under it, as is left when the last source is deleted, is an empty list. */
export const SourcesConfig = z
  .array(SourceConfig)
  .nullish()
  .transform((sources, context) => {
    const names = new Set<string>();
    sources?.forEach(({ name }, index) => {
      if (names.has(name))
        context.addIssue({ code: 'custom', path: [index, 'name'], message: `${name} is listed twice` });
      names.add(name);
    });
    return sources ?? [];
  });

export const GitHubConfig = z.strictObject({ baseUrl: httpUrl.optional() });
export type GitHubConfig = z.output<typeof GitHubConfig>;

/** A source as steps see it. URLs and commands can hold secrets, so they stay in the config. */
export interface Listed {
  name: string;
  scanner: ScannerKind | null;
  cooldownHours: number | null;
}

export function listedFrom({ name, kind, cooldownHours }: SourceConfig): Listed {
  return { name, scanner: kind === 'outside' ? null : kind, cooldownHours: cooldownHours ?? null };
}
