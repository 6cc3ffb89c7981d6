import * as z from 'zod';

export const text = z.string().trim().min(1);

export const httpUrl = z.url({ protocol: /^https?$/, error: 'expected an http or https URL' });

/** The name of the environment variable that holds a secret. */
export const variableName = z
  .string()
  .regex(/^[A-Z_][A-Z\d_]*$/, 'expected the name of an environment variable, in capitals, and not its value');
