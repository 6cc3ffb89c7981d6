#!/usr/bin/env node
import { CommanderError } from 'commander';
import { UsageError } from '../runtime/errors.js';
import { EXIT, warn } from './output.js';
import { buildProgram } from './program.js';
import { tuneV8 } from './v8.js';

// A reader that has seen enough, such as `head`, is no error.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
});

tuneV8('passing');
try {
  await buildProgram().parseAsync();
} catch (error) {
  if (error instanceof UsageError) warn(`sluice: ${error.message}`);
  else if (!(error instanceof CommanderError)) console.error(error);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.success : EXIT.wrongCall;
}
