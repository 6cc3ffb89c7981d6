import { execFile } from 'node:child_process';
import { resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';

it('runs the example through to a funnel and a board, whatever the environment holds', async () => {
  const script = resolve(import.meta.dirname, '../../scripts/example.js');
  const env = { ...process.env, SLUICE_JSON: '1' };
  const { stdout, stderr } = await promisify(execFile)(process.execPath, [script], { env });
  expect(stderr).toBe('');
  expect(stdout).toMatch(/Signals +25\n.*queued for the board +11 .*0\.92 +3 .*pg-drift.*dropped by kill-list/s);
});
