import type { SourceConfig } from '../../config/sources.js';
import { DEFAULT_ORG } from '../../events/org.js';
import { type Check, type Patient, skipped } from './check.js';

export function githubChecks({ config, env, now, stop }: Patient): Check[] {
  const isUsed = config.github || env.GITHUB_TOKEN || config.sources.some(({ kind }) => kind.startsWith('github-'));
  if (!isUsed) return [skipped('GitHub', 'no token, and no GitHub source')];
  const run = async () =>
    (await import('../../services/github/quota.js')).describeQuota({ github: config.github, env, at: now(), stop });
  return [{ name: 'GitHub', run }];
}

export function sourceChecks(patient: Patient): Check[] {
  return patient.config.sources.map((source) => {
    const name = `source ${source.name}`;
    if (source.kind === 'outside') return skipped(name, 'an outside scanner has it');
    if (source.kind === 'command') return skipped(name, 'only a scan runs a command');
    return { name, run: () => tryScan(source, patient) };
  });
}

/** A first scan whose signals are thrown away. A repo's looks back no time at all, to spare the rate limit. */
async function tryScan(source: SourceConfig, { config, env, configFolder, now, stop }: Patient): Promise<string> {
  const { scanOnce } = await import('../../services/scanners/index.js');
  const isRepo = source.kind === 'github-repo';
  const { found, outcome } = await scanOnce(
    isRepo ? { ...source, include: source.include.slice(0, 1), lookbackDays: 0 } : source,
    { org: DEFAULT_ORG, at: now(), cursor: null },
    { github: config.github, env, folder: configFolder },
    stop,
  );
  if (outcome?.isFailed) throw new Error(outcome.reason ?? 'the scan failed');
  return isRepo ? 'it can be read' : `a first scan would give ${found.length} signal${found.length === 1 ? '' : 's'}`;
}
