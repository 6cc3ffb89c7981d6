import type { Bench } from '../support/bench.js';
import { type Figures, percentile } from '../support/figures.js';
import { INTERFACES, type Use } from '../support/interfaces.js';
import { type Observation, writeLines } from '../support/stream.js';

const SMALL = 100;

/** Every feature that needs no outside service, through every interface, on a small history and a large one. In ms. */
export async function features(bench: Bench) {
  const rows = new Map<string, Figures>();
  const sizes = { small: bench.stream.slice(0, SMALL), large: bench.stream };
  for (const [name, open] of Object.entries(INTERFACES)) {
    for (const [size, stream] of Object.entries(sizes)) {
      const file = await writeLines(bench.path(), stream);
      const times = new Map<string, number[]>();
      for (let round = 0; round < bench.rounds; round++) {
        const through = await open(bench);
        for (const [feature, use] of Object.entries(usesOf(stream, file))) {
          times.set(feature, [...(times.get(feature) ?? []), await through.time(use)]);
        }
        await through.close();
      }
      for (const [feature, ms] of times) {
        rows.set(feature, { '': feature, ...rows.get(feature), [`${name}, ${size}`]: percentile(ms, 0.5) ?? '' });
      }
    }
  }
  return [...rows.values()];
}

async function drained(pages: AsyncIterable<unknown>): Promise<void> {
  for await (const _ of pages);
}

/** In the order that they are used. */
function usesOf(stream: Observation[], file: string): Record<string, Use> {
  const { url, source, title = '' } = stream.findLast((signal) => signal.url) ?? stream[0];
  const word = title.split(' ')[0];
  const kill = { subject: url, decision: 'KILL' } as const;
  return {
    run: { cli: ['run', file], library: (s) => s.run({ files: [file] }), http: ['/api/events', file] },
    board: { cli: ['board'], library: (s) => s.board(), http: ['/api/board'] },
    search: {
      cli: ['board', '--all', '--limit=25', `--search=${word}`],
      library: (s) => s.board({ all: true, limit: 25, search: word }),
      http: [`/api/board?all=true&search=${encodeURIComponent(word)}`],
    },
    'every card': { cli: ['board', '--all', '--json'], library: (s) => drained(s.streamBoard({ all: true })) },
    why: { cli: ['why', url], library: (s) => s.why(url), http: [`/api/why?name=${encodeURIComponent(url)}`] },
    stats: { cli: ['stats'], library: (s) => s.stats(), http: ['/api/stats'] },
    decide: { cli: ['decide', url, 'KILL'], library: (s) => s.decide(kill), http: ['/api/decisions', kill] },
    kills: { cli: ['kills'], library: (s) => s.kills(), http: ['/api/kills'] },
    'may-scan': { cli: ['may-scan', source], library: (s) => s.mayScan(source), http: ['/api/may-scan', { source }] },
    sources: { cli: ['sources'], library: (s) => s.sources(), http: ['/api/sources'] },
    export: { cli: ['export', 'signals'], library: (s) => drained(s.exportTopic('signals')) },
    replay: { cli: ['replay', '--policy', 'classic'], library: (s) => s.replay({ policy: 'classic' }) },
    verify: { cli: ['replay', '--verify'], library: (s) => s.verify() },
    publish: { cli: ['publish', file], library: (s) => s.publishFiles([file]) },
  };
}
