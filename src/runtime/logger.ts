type Report = (fields: Record<string, unknown>, message: string) => void;

/** Where a running process says what it is doing. A pino logger fits. */
export interface Logger {
  info: Report;
  warn: Report;
}

export const silentLogger: Logger = { info() {}, warn() {} };
