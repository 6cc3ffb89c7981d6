import { analysisCall } from '../analysis/dispatch.js';
import { CLOCK } from '../control/clock.js';
import { deliveryCall } from '../delivery/rounds.js';
import type { Performer } from '../runtime/environment.js';
import type { Logger } from '../runtime/logger.js';
import type { Service } from '../runtime/stage.js';
import { scanService } from '../sources/scan.js';
import { mapPerformers } from './map/performers.js';
import type { LoadedConfig } from './options.js';

/** What outside calls may use: this process's own config and keys. */
export interface Outside extends LoadedConfig {
  /** Whose config it is. */
  org: string;
  env: Record<string, string | undefined>;
  now(): number;
  logger: Logger;
}

/** By service name. */
export function performersFor(outside: Outside): Record<string, Performer> {
  const { env, logger, configFolder } = outside;
  // One org's signals and cards must never go to another's endpoints.
  const configOf = (org: string) => (org === outside.org ? outside.config : undefined);
  return {
    [CLOCK]: async () => null,
    ...mapPerformers(outside, configOf),
    ...lazily(scanService, async () => (await import('./sources/performer.js')).scanPerformer(outside)),
    ...lazily(analysisCall, async () => {
      const { analysisPerformer } = await import('../services/llm/analysis.js');
      return analysisPerformer((org) => configOf(org)?.llm, env, logger);
    }),
    ...lazily(deliveryCall, async () => {
      const { deliveryPerformer } = await import('../services/deliveries/index.js');
      return deliveryPerformer((org) => configOf(org)?.deliveries ?? [], { env, configFolder }, logger);
    }),
  };
}

/** An entry for `performersFor`. Its SDK is loaded at the first call, so other commands never pay for it. */
function lazily<Request, Answer>(
  service: Service<Request, Answer>,
  load: () => Promise<(request: Request, context: Parameters<Performer>[1]) => Promise<Answer>>,
): Record<string, Performer> {
  let loading: ReturnType<typeof load> | undefined;
  return {
    async [service.name](request, context) {
      loading ??= load();
      return (await loading)(request as Request, context);
    },
  };
}
