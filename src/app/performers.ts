import type { Performer } from '../runtime/environment.js';
import type { Logger } from '../runtime/logger.js';
import type { Service } from '../runtime/stage.js';
import type { LoadedConfig } from './options.js';

/** What outside calls may use: this process's own config and keys. */
export interface Outside extends LoadedConfig {
  env: Record<string, string | undefined>;
  now(): number;
  logger: Logger;
}

/** By service name. */
export function performersFor(_outside: Outside): Record<string, Performer> {
  return {};
}

/** An entry for `performersFor`. Its SDK is loaded at the first call, so other commands never pay for it. */
export function lazily<Request, Answer>(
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
