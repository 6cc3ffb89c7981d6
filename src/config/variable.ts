import { z } from 'zod';

/** The name of the environment variable that holds a secret. */
export const variableName = z
  .string()
  .regex(/^[A-Z_][A-Z\d_]*$/, 'expected the name of an environment variable, in capitals, and not its value');
