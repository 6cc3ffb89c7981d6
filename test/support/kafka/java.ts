import { execFile, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { homedir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { promisify } from 'node:util';

export const run = promisify(execFile);

export const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'sluice-test');

/** Small and quick to start: these servers share the machine with the tests. */
export const JAVA_FLAGS = ['-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1', '-Xmx512m', '-Xshare:auto'];

export function hasJavaAndMaven() {
  return ['java', 'mvn'].every((program) => spawnSync('sh', ['-c', `command -v ${program}`]).status === 0);
}

/** Builds a Maven project, given as its folder or its name in test/fixtures, once for each machine, and gives its `target` folder. */
export async function built(project: string, version: string, goal: string[]) {
  const home = join(CACHE, `${basename(project)}-${version}`);
  if (!existsSync(home)) {
    mkdirSync(CACHE, { recursive: true });
    const draft = mkdtempSync(`${home}-`);
    cpSync(resolve(import.meta.dirname, '../../fixtures', project), draft, { recursive: true });
    await run('mvn', ['-B', '-q', `-Dserver.version=${version}`, ...goal], { cwd: draft, maxBuffer: 1 << 26 });
    if (existsSync(home)) rmSync(draft, { recursive: true });
    else renameSync(draft, home);
  }
  return join(home, 'target');
}

export async function freePorts(count: number) {
  const servers = Array.from({ length: count }, () => createServer());
  await Promise.all(servers.map((server) => new Promise((listening) => server.listen(0, '127.0.0.1', listening))));
  const ports = servers.map((server) => server.address().port as number);
  await Promise.all(servers.map((server) => new Promise((closed) => server.close(closed))));
  return ports;
}
