import type { SingleBar } from 'cli-progress';
import type { Progress } from '../app/publish.js';

/** Work that ends sooner than this shows no bar. */
const QUIET_MS = 400;
const STEPS = 1000;

/** Shows a bar on standard error while the work runs, if that is a terminal. */
export async function withProgress<Result>(
  work: (onProgress?: (progress: Progress) => void) => Promise<Result>,
): Promise<Result> {
  if (!process.stderr.isTTY) return work();
  const { SingleBar } = await import('cli-progress');
  const startedMs = performance.now();
  let bar: SingleBar | undefined;
  try {
    return await work(({ phase, done, total }) => {
      if (performance.now() - startedMs < QUIET_MS) return;
      const value = total > 0 ? Math.min(STEPS, Math.round((done / total) * STEPS)) : 0;
      if (!bar) {
        const format = '{phase} {bar} {percentage}%  {duration_formatted}';
        bar = new SingleBar({
          format,
          barCompleteChar: '█',
          barIncompleteChar: '░',
          barsize: 30,
          clearOnComplete: true,
          linewrap: true,
        });
        bar.start(STEPS, value, { phase });
      }
      bar.update(value, { phase });
    });
  } finally {
    bar?.stop();
  }
}
