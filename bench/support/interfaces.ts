import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Sluice } from '../../src/index.js';
import type { Bench } from './bench.js';
import { Running, SLUICE, timeSluice } from './processes.js';

/** One use of a feature, in the words of each interface that has it. */
export interface Use {
  cli: string[];
  library(sluice: Sluice): Promise<unknown>;
  /** With a body, it is a POST: of a file's bytes if that is a path. */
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
  const server = new Running([...SLUICE, 'serve', '--port', '0', '--json', '--data', bench.path()]);
  const urlOf = () => /^\{"url":"([^"]+)"/m.exec(server.output)?.[1];
  for (; !urlOf(); await sleep(50)) server.checkAlive();
  const base = urlOf();
  const call = async (path: string, body?: object | string) => {
    const bytes = typeof body === 'string' ? readFileSync(body) : JSON.stringify(body);
    const response = await fetch(new URL(path, base), {
      method: body ? 'POST' : 'GET',
      body: bytes,
      headers: { 'content-type': 'application/json' },
    });
    if (!response.ok) throw new Error(`${path}: ${response.status} ${await response.text()}`);
    return response.json();
  };
  const settle = async (published: number) => {
    for (; ; await sleep(20)) {
      const { in: whole, dropped, queued } = (await call('/api/stats')).signals;
      const count = Object.values<number>(dropped).reduce((sum, each) => sum + each, queued);
      if (whole >= published && count === whole) return;
    }
  };
  let published = 0;
  return {
    async time({ http }) {
      if (!http) return null;
      // Posting only appends, so a run is over when the funnel has accounted for all of it.
      return timed(async () => {
        const answer = await call(...http);
        if (answer.published) await settle((published += answer.published));
      });
    },
    close: () => server.stop(),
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
