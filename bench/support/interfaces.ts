import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Sluice } from '../../src/index.js';
import type { Bench } from './bench.js';
import { timeSluice } from './processes.js';
import { startServer } from './server.js';

const BATCH_EVENTS = 5000;

/** One use of a feature, in the words of each interface that has it. */
export interface Use {
  cli: string[];
  library(sluice: Sluice): Promise<unknown>;
  /** With a body, it is a POST: of a file's lines, in batches, if that is a path. */
  http?: [path: string, body?: object | string];
}

/** An empty log, and one way to use it. `time` gives null for a use that the interface does not have. */
export interface Interface {
  time(use: Use): Promise<number | null>;
  close(): Promise<void>;
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const startedMs = performance.now();
  await work();
  return performance.now() - startedMs;
}

function commandLine(where: string[]): Interface {
  return {
    time: async ({ cli }) => (await timeSluice([...cli, ...where], { keepsOutput: false })).ms,
    async close() {},
  };
}

async function library(bench: Bench): Promise<Interface> {
  // The build, as users get it.
  const { openSluice } = await import('../../dist/src/index.js');
  const sluice = await openSluice({ data: bench.path() });
  return { time: (use) => timed(() => use.library(sluice)), close: () => sluice.close() };
}

async function http(bench: Bench): Promise<Interface> {
  const server = await startServer(bench.path());
  const call = (path: string, body?: object) =>
    server.call(path, JSON.stringify(body), { 'content-type': 'application/json' });
  const settle = async (published: number) => {
    for (; ; await sleep(20)) {
      const { in: whole, dropped, queued } = (await call('/api/stats')).signals;
      const count = Object.values<number>(dropped).reduce((sum, each) => sum + each, queued);
      if (whole >= published && count === whole) return;
    }
  };
  return {
    async time({ http }) {
      if (!http) return null;
      const [path, body] = http;
      if (typeof body !== 'string') return timed(() => call(path, body));
      const lines = readFileSync(body, 'utf8').trimEnd().split('\n');
      // Posting only appends, so a run is over when the funnel has accounted for all of it.
      return timed(async () => {
        for (let first = 0; first < lines.length; first += BATCH_EVENTS)
          await server.call(path, lines.slice(first, first + BATCH_EVENTS).join('\n'));
        await settle(lines.length);
      });
    },
    close: () => server.running.stop(),
  };
}

export const INTERFACES: Record<string, (bench: Bench) => Promise<Interface>> = {
  CLI: async (bench) => commandLine(['--data', bench.path()]),
  Library: library,
  HTTP: http,
  async Kafka(bench) {
    const where = ['--data', bench.path(), '--brokers', (await bench.brokers()).join(), '--prefix', bench.name()];
    await timeSluice(['topology', ...where]);
    return commandLine(where);
  },
};
