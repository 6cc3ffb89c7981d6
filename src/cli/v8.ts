import { setFlagsFromString } from 'node:v8';

/*
 * With memory to spare, V8 lets each thread's heap grow to four times what is live, and inlines up to 920 bytes of code.
 * The library leaves both to its host.
 */
const TUNINGS = {
  /** Every thread optimises the same code anew, and in a few seconds inlining costs more time than it wins back. */
  passing: { heapGrowthPercent: 100, inlinedBytes: 200 },
  lasting: { heapGrowthPercent: 250, inlinedBytes: 920 },
};

export function tuneV8(life: keyof typeof TUNINGS): void {
  const { heapGrowthPercent, inlinedBytes } = TUNINGS[life];
  setFlagsFromString(`--heap-growing-percent=${heapGrowthPercent}`);
  setFlagsFromString(`--max-inlined-bytecode-size-cumulative=${inlinedBytes}`);
}
