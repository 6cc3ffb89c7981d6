import type { CallContext } from '../../runtime/environment.js';
import { performScan } from '../../services/scanners/index.js';
import type { ScanCall } from '../../sources/scan.js';
import { loadConfig } from '../options.js';
import type { Outside } from '../performers.js';

export function scanPerformer(outside: Outside) {
  const { env, configFolder: folder, org } = outside;
  return async (call: ScanCall, { stop }: CallContext) => {
    const { sources, github } = await currentConfig(outside);
    return performScan(call, call.org === org ? sources : [], { github, env, folder }, stop);
  };
}

/** A source that is added while the stages run is scanned without a restart. A file that is being edited may be broken. */
async function currentConfig({ config, configPath, isConfigInline }: Outside) {
  const reloaded = isConfigInline ? null : await loadConfig(configPath).catch(() => null);
  return reloaded?.config ?? config;
}
