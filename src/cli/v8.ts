import { setFlagsFromString } from 'node:v8';

/** Suits V8 to many threads on few cores. The library leaves this to its host. */
export function tuneV8(): void {
  // With memory to spare, each heap would grow to four times what is live. Twice saves a long run a quarter of its memory.
  setFlagsFromString('--heap-growing-percent=100');
  // Every thread optimises the same code anew, and inlining all of it costs more time than it wins back.
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=200');
}
