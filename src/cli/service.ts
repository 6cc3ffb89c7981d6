import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Hono } from 'hono';
import type { StartOptions } from '../app/run.js';
import type { Sluice } from '../app/sluice.js';
import type { Logger } from '../runtime/logger.js';
import type { AppParts } from '../server/app.js';
import { withSluice } from './open.js';
import { wholeNumber } from './options.js';
import { tuneV8 } from './v8.js';

// What a command that keeps running needs.

export interface Address {
  host: string;
  port: number;
}

export interface Service extends Address, StartOptions {
  /** What it serves besides health, readiness and metrics. */
  routes?(parts: AppParts): Hono;
  /** Runs once it listens, before the stages start. */
  begin?(sluice: Sluice, url: string, isJson: boolean): Promise<void>;
}

const LAST_PORT = 65_535;

export function addAddressOptions(command: Command, purpose: string, defaultPort: number): Command {
  // Kubernetes sets SLUICE_PORT to tcp://… in every pod beside a service named sluice.
  for (const variable of ['SLUICE_HOST', 'SLUICE_PORT'])
    if (/^$|^tcp:/.test(process.env[variable] ?? '')) delete process.env[variable];
  const host = new Option('--host <address>', `the address ${purpose}; any but loopback needs SLUICE_TOKEN`);
  const port = new Option('--port <number>', `the port ${purpose}; 0 takes a free one`);
  return command
    .addOption(host.env('SLUICE_HOST').default('127.0.0.1'))
    .addOption(port.env('SLUICE_PORT').default(defaultPort).argParser(portNumber));
}

function portNumber(text: string): number {
  const port = wholeNumber(0)(text);
  if (port > LAST_PORT) throw new InvalidArgumentError(`It must be ${LAST_PORT} at most.`);
  return port;
}

/** Follows the stages and serves HTTP until a signal stops it. */
export async function runService(command: Command, service: Service): Promise<void> {
  tuneV8('lasting');
  const { host, port, policy, stages } = service;
  const [logger, { checkAddress }, { operatorApp }, { listen }, { Monitor }] = await Promise.all([
    serviceLogger(),
    import('../server/access.js'),
    import('../server/app.js'),
    import('../server/listen.js'),
    import('../server/monitor.js'),
  ]);
  // Only a variable: an argument would show in the list of processes.
  const token = process.env.SLUICE_TOKEN?.trim() || null;
  checkAddress(host, token);
  const monitor = new Monitor(logger);

  async function work(sluice: Sluice, isJson: boolean): Promise<void> {
    const [serving, following] = [new AbortController(), new AbortController()];
    const parts = { sluice, stages, monitor, logger, token, stop: serving.signal };
    const app = operatorApp(parts);
    if (service.routes) app.route('/', service.routes(parts));
    const listener = await listen(app, host, port);
    try {
      await service.begin?.(sluice, listener.url, isJson);
      const signalled = stopSignal();
      logger.info({ stages: stages ?? 'all', url: listener.url }, 'following');
      const followed = sluice.follow({ policy, stages, stop: following.signal });
      await Promise.race([followed, signalled]);
      // Requests under way may be waiting for a stage, so the stages stop last.
      serving.abort();
      await listener.close();
      following.abort();
      await followed;
      logger.info({}, 'stopped');
    } finally {
      serving.abort();
      await listener.close();
    }
  }
  await withSluice(command, work, { logger, observe: monitor.observe });
}

/** One JSON object a line, on standard error. */
async function serviceLogger(): Promise<Logger> {
  const { default: pino } = await import('pino');
  const options = { timestamp: pino.stdTimeFunctions.isoTime, formatters: { level: (level: string) => ({ level }) } };
  const logger = pino(options, pino.destination({ dest: 2, sync: true }));
  return { info: logger.info.bind(logger), warn: logger.warn.bind(logger) };
}

/** Settled by the first SIGINT or SIGTERM. The second kills the process, which loses nothing either. */
function stopSignal(): Promise<void> {
  return new Promise((resolve) => {
    const stop = () => {
      process.off('SIGINT', stop).off('SIGTERM', stop);
      resolve();
    };
    process.on('SIGINT', stop).on('SIGTERM', stop);
  });
}
