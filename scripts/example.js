import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const root = resolve(import.meta.dirname, '..');
const { bin } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const COMMANDS = ['run examples/signals.jsonl', 'board', 'why acme/moon-ledger'];

// A folder of its own and no SLUICE_ variables: the example must not touch anyone's data, config or brokers.
const cwd = mkdtempSync(join(tmpdir(), 'sluice-example-'));
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('SLUICE_')));
try {
  cpSync(join(root, 'examples/signals.jsonl'), join(cwd, 'examples/signals.jsonl'));
  console.log('Two made-up days at a company that sells a tool for database migrations.');
  for (const command of COMMANDS) {
    console.log(`\n$ sluice ${command}\n`);
    const args = [join(root, bin.sluice), ...command.split(' ')];
    execFileSync(process.execPath, args, { cwd, env, stdio: 'inherit' });
  }
} finally {
  rmSync(cwd, { recursive: true, force: true });
}
