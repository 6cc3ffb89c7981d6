import { setFlagsFromString } from 'node:v8';

/**
 * On a machine with memory to spare, V8 lets each thread's heap grow to four times what is live before it collects.
 * Twice costs little time, and saves a long run a quarter of its memory. The library leaves this to its host.
 */
export function keepHeapSmall(): void {
  setFlagsFromString('--heap-growing-percent=100');
}
