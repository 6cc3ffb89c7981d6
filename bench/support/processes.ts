import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { bin } from '../../package.json';

export const SLUICE = [process.execPath, resolve(import.meta.dirname, '../..', bin.sluice)];

/** Makes a Node process say its peak memory as it exits. `resourceUsage` would give its parent's, if that were higher. */
const REPORT_PEAK = `data:text/javascript,import{isMainThread as m}from"worker_threads";import{writeSync as w,readFileSync as r}from"fs";m&&process.on("exit",()=>w(3,r("/proc/self/status","utf8").split("VmHWM:")[1].split("kB")[0]))`;
const CLOCK_TICKS_A_SECOND = 100;

/** Runs the command to its end. Exit status 1 is a finding, not a failure. */
export async function timeSluice(args: string[], { keepsOutput = true } = {}) {
  const startedMs = performance.now();
  const child = spawn(SLUICE[0], ['--import', REPORT_PEAK, SLUICE[1], ...args], {
    stdio: ['ignore', keepsOutput ? 'pipe' : 'ignore', 'pipe', 'pipe'],
  });
  const texts = ['', '', '', ''];
  for (const fd of [1, 2, 3]) child.stdio[fd]?.on('data', (chunk) => (texts[fd] += chunk));
  const [status] = await once(child, 'close');
  if (status !== 0 && status !== 1) throw new Error(`sluice ${args.join(' ')} exited with ${status}: ${texts[2]}`);
  return { ms: performance.now() - startedMs, peakMb: Number(texts[3]) / 1024, stdout: texts[1] };
}

/** A process that keeps running. Its figures come from /proc, so they need Linux. */
export class Running {
  private readonly child: ChildProcess;
  output = '';

  constructor([program, ...args]: string[]) {
    this.child = spawn(program, args, { stdio: ['ignore', 'pipe', 'pipe'] });
    for (const stream of [this.child.stdout, this.child.stderr]) {
      stream.on('data', (chunk) => (this.output = (this.output + chunk).slice(-4000)));
    }
    const kill = () => this.child.kill('SIGKILL');
    process.once('exit', kill);
    this.child.once('exit', () => process.off('exit', kill));
  }

  checkAlive(): void {
    if (this.child.exitCode !== null) throw new Error(`${this.child.spawnargs.join(' ')} stopped:\n${this.output}`);
  }

  memoryMb(figure: 'VmHWM' | 'VmRSS' | 'RssAnon'): number {
    return (
      Number(new RegExp(`${figure}:\\s*(\\d+)`).exec(readFileSync(`/proc/${this.child.pid}/status`, 'utf8'))[1]) / 1024
    );
  }

  cpuSeconds(): number {
    const [user, system] = readFileSync(`/proc/${this.child.pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13);
    return (Number(user) + Number(system)) / CLOCK_TICKS_A_SECOND;
  }

  async stop(): Promise<void> {
    if (this.child.exitCode === null && this.child.kill('SIGTERM')) await once(this.child, 'exit');
  }
}
