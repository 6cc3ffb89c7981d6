import { Config } from '../../config/config.js';
import { messageOf } from '../../runtime/errors.js';
import { SECOND_MS } from '../../runtime/time.js';
import { connectionOf, type LoadedConfig, loadConfig, type SluiceOptions } from '../options.js';
import type { Check, Patient } from './check.js';
import { deliveryChecks } from './deliveries.js';
import { llmChecks } from './llm.js';
import { logChecks } from './log.js';
import { mapChecks } from './source-map.js';
import { githubChecks, sourceChecks } from './sources.js';

/** In the order that they are shown. */
const CHECKS: ((patient: Patient) => Check[])[] = [
  logChecks,
  githubChecks,
  sourceChecks,
  llmChecks,
  mapChecks,
  deliveryChecks,
];

export interface Diagnosis {
  check: string;
  status: 'ok' | 'failed' | 'skipped';
  detail: string;
}

/** Tries every connection at once. A broken config or log is a finding, so this needs no open Sluice. */
export async function doctor(options: SluiceOptions = {}, { timeoutMs = 20 * SECOND_MS } = {}): Promise<Diagnosis[]> {
  const { env = process.env, now = Date.now } = options;
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(new Error(`no answer in ${timeoutMs / SECOND_MS} s`)), timeoutMs);
  const timedOut = new Promise<never>((_, reject) => {
    timeout.signal.addEventListener('abort', () => reject(timeout.signal.reason));
  });
  const diagnose = ({ name: check, run }: Check): Promise<Diagnosis> =>
    Promise.race([run(), timedOut]).then(
      (found) =>
        typeof found === 'string'
          ? { check, status: 'ok', detail: found }
          : { check, status: 'skipped', detail: found.skipped },
      (error) => ({ check, status: 'failed', detail: messageOf(error) }),
    );
  try {
    const loading = loadConfig(options.config);
    const config = await diagnose({ name: 'config', run: () => loading.then(describe) });
    const loaded = await loading.catch(() => loadConfig(Config.parse({})));
    const patient = { ...loaded, connection: connectionOf(options), env, now, stop: timeout.signal };
    const found = await Promise.all(CHECKS.flatMap((checksOf) => checksOf(patient)).map(diagnose));
    // What a broken config would have turned on is unknown, and not merely off.
    return [config, ...found.filter(({ status }) => config.status !== 'failed' || status !== 'skipped')];
  } finally {
    clearTimeout(timer);
  }
}

function describe({ hasConfig, isConfigInline, configPath }: LoadedConfig) {
  if (!hasConfig) return { skipped: 'there is none; `sluice init` writes one' };
  return isConfigInline ? 'it is valid' : `${configPath} is valid`;
}
