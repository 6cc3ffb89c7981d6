import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, onTestFinished } from 'vitest';
import { EmbeddedLog } from '../../src/runtime/embedded/embedded-log.js';
import { logContract } from './log-contract.js';

describe('the embedded log', () => {
  logContract(async () => {
    const folder = mkdtempSync(join(tmpdir(), 'sluice-contract-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    return async () => new EmbeddedLog(folder);
  });
});
