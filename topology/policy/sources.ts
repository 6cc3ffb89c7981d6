import * as z from 'zod';
import { days, fraction, hours, section } from './settings.js';

/** The source gates, and the health that they go by. */
export const sourceSettings = {
  autoKill: section({ threshold: fraction.default(0.15) }),
  rateLimit: section({
    cooldownHours: hours.default(24),
    exhaustedCooldownHours: hours.default(24),
    /** Cooldowns in hours, by source. They outrank the config's, so that a backtest can vary them. */
    sources: z.record(z.string(), hours).default({}),
  }),
  score: section({
    step: fraction.default(0.3),
    irrelevantEveryDays: days.default(1),
    quietEveryDays: days.default(3),
  }),
  cycle: section({ timeoutHours: hours.positive().default(6) }),
  probation: section({ enabled: z.boolean().default(true), everyDays: days.positive().default(7) }),
  pruning: section({ afterDays: days.nullable().default(30) }),
  audit: section({ zeroCycles: z.int().min(1).default(3) }),
};
