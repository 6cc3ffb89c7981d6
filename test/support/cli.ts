import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import { bin } from '../../package.json';
import { scratch } from './sluice.js';

/** Needs `npm run build`, which `npm test` runs first. */
export const BIN = resolve(import.meta.dirname, '../..', bin.sluice);

/** The built command, run in a folder of its own, where it keeps its data and finds its config. */
export function commandLine(env: Record<string, string> = {}, [node, ...command] = [process.execPath, BIN]) {
  const folder = scratch();

  function start(...args: string[]) {
    const child = spawn(node, [...command, ...args], { cwd: folder, env: { ...process.env, ...env } });
    const output = { stdout: '', stderr: '' };
    child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
    const ended = once(child, 'close').then(([status]) => ({ status, ...output }));
    onTestFinished(async () => {
      child.kill('SIGKILL');
      await ended;
    });
    return { child, output, ended };
  }

  const run = (...args: string[]) => start(...args).ended;

  /** The lines of a command's `--json` output. */
  async function json(...args: string[]) {
    const { stdout, stderr, status } = await run(...args, '--json');
    if (status !== 0 && status !== 1) throw new Error(`sluice ${args.join(' ')} exited with ${status}: ${stderr}`);
    return stdout
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  }

  /** Writes a file of text, or of events as JSON Lines, and gives its name. */
  function file(name: string, content: string | Buffer | object[]) {
    writeFileSync(
      join(folder, name),
      Array.isArray(content) ? content.map((row) => `${JSON.stringify(row)}\n`).join('') : content,
    );
    return name;
  }

  return { folder, start, run, json, file };
}
