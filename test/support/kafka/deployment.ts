import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { BIN } from '../cli.js';

/** One deployment of one stage, with a state folder of its own. Like a supervisor, it restarts a process that exits. */
export class Deployment {
  output = '';
  /** Exits that no fault asked for. */
  readonly crashes: string[] = [];
  private child?: ChildProcess;

  constructor(
    readonly stage: string,
    private readonly data: string,
    private readonly args: string[],
    private readonly env: Record<string, string> = {},
  ) {}

  start() {
    const command = [BIN, 'run', '--stage', this.stage, '--follow', '--data', this.data];
    const child = spawn(process.execPath, [...command, ...this.args], { env: { ...process.env, ...this.env } });
    for (const stream of [child.stdout, child.stderr])
      stream.on('data', (text) => {
        this.output += text;
      });
    child.on('close', () => {
      if (this.child !== child) return;
      this.crashes.push(this.output.slice(-600));
      this.start();
    });
    this.child = child;
    return this;
  }

  get pid() {
    return this.child?.pid;
  }

  signal(name: 'SIGSTOP' | 'SIGCONT') {
    this.child?.kill(name);
  }

  /** Gives the exit code. */
  async stop(signal: 'SIGKILL' | 'SIGTERM') {
    const { child } = this;
    this.child = undefined;
    return child?.kill(signal) ? (await once(child, 'close'))[0] : child?.exitCode;
  }

  deleteState() {
    rmSync(this.data, { recursive: true, force: true });
  }
}
