import { z } from 'zod';

export const LlmConfig = z.strictObject({
  model: z.string().min(1),
});
