import type { Logger } from '../runtime/logger.js';

// What a command that keeps running needs.

/** One JSON object a line, on standard error. */
export async function serviceLogger(): Promise<Logger> {
  const { default: pino } = await import('pino');
  const options = { timestamp: pino.stdTimeFunctions.isoTime, formatters: { level: (level: string) => ({ level }) } };
  const logger = pino(options, pino.destination({ dest: 2, sync: true }));
  return { info: logger.info.bind(logger), warn: logger.warn.bind(logger) };
}

/** Aborted by the first SIGINT or SIGTERM. The second kills the process, which loses nothing either. */
export function stopSignal(): AbortSignal {
  const stopping = new AbortController();
  const stop = () => {
    process.off('SIGINT', stop).off('SIGTERM', stop);
    stopping.abort();
  };
  process.on('SIGINT', stop).on('SIGTERM', stop);
  return stopping.signal;
}
