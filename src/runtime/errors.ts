/** A wrong call or configuration. The message names the cause and is fit to show as it is. */
export class UsageError extends Error {
  override name = 'UsageError';
}

/** One event that cannot be accepted. It becomes a dead letter, and the events around it still run. */
export class BadEvent extends Error {
  override name = 'BadEvent';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
