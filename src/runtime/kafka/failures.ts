/** A broker could not be reached, or did not answer. Whether it acted on the request is unknown. */
export class Unreachable extends Error {
  override name = 'Unreachable';
}

/** Kafka's name for the error that a broker answered with, if it is one. */
export function errorType(error: unknown): string | undefined {
  return (error as { type?: string } | null)?.type;
}

/** Whether the same request may yet succeed, perhaps at another broker. */
export function isTransient(error: unknown): boolean {
  if (error instanceof Unreachable) return true;
  return errorType(error) !== undefined && (error as { retriable?: boolean }).retriable === true;
}

/** Like `Promise.all`, but leaves nothing in flight behind a failure, so that a retry cannot overtake it. */
export async function allFinished<Value>(promises: Promise<Value>[]): Promise<Value[]> {
  await Promise.allSettled(promises);
  return Promise.all(promises);
}
