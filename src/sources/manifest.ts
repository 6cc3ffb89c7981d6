import type { Listed } from '../config/sources.js';
import type { SourceHealth } from '../events/source-health.js';
import { repoOf } from '../identity/subject.js';

/** How a source is in the scan manifest: by the config, else by the source map, unless the config spells its repo otherwise. */
export function listingOf({ source, isMapped, isRemoved }: SourceHealth, configured: Listed[]): Listed | null {
  const listed = configured.find(({ name }) => name === source);
  if (listed || !isMapped || isRemoved) return listed ?? null;
  const isConfigured = configured.some(({ name, scanner }) => scanner === 'github-repo' && repoOf(name) === source);
  return isConfigured ? null : { name: source, scanner: 'github-repo', cooldownHours: null };
}
