import * as z from 'zod';
import { SourceStatus } from '../../app/sources/status.js';
import { operation } from './operation.js';

// No call adds a source: one may be a command to run, or an address to fetch. That takes access to the config.

const Source = SourceStatus.meta({ id: 'Source' });

export const sources = operation({
  summary: "List the sources, with each one's health.",
  input: z.strictObject({ atRisk: z.boolean().optional().describe('Only those that the ICP audit has flagged.') }),
  output: z.object({ sources: z.array(Source) }),
  run: async (sluice, query) => ({ sources: await sluice.sources(query) }),
});

export const mayScan = operation({
  summary:
    'Ask whether a source may be scanned now. A yes starts its cooldown, and its built-in scanner if it has one.',
  input: z.strictObject({ source: z.string(), cycle: z.string().optional() }),
  output: z.object({
    source: z.string(),
    isAdmitted: z.boolean(),
    gate: z.string().nullable().describe('The gate that dropped the request.'),
    reason: z.string().nullable(),
    nextAllowedAt: z.string().nullable(),
  }),
  run: (sluice, { source, cycle }) => sluice.mayScan(source, { cycle }),
});

export const curateSource = operation({
  summary: 'Give a source a fresh start, or pin it so that it is never auto-killed or pruned.',
  input: z.strictObject({ source: z.string(), action: z.enum(['revive', 'pin', 'unpin']) }),
  output: Source,
  run: (sluice, { source, action }) =>
    action === 'revive' ? sluice.reviveSource(source) : sluice.pinSource(source, action === 'pin'),
});
