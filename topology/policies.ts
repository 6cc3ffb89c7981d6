import * as z from 'zod';
import { signalSettings } from './policy/signals.js';
import { sourceMapSettings } from './policy/source-map.js';
import { sourceSettings } from './policy/sources.js';

/** Every rule that a backtest can vary. The defaults stand beside the settings, in `policy/`. */
export const Policy = z.strictObject({
  ...sourceSettings,
  ...signalSettings,
  ...sourceMapSettings,
});
export type Policy = z.output<typeof Policy>;

/** The built-in policies, as what each changes. */
export const PRESETS = {
  default: {},
  classic: {
    nearDuplicate: { scope: 'cycle' },
    titleGuards: { enabled: false },
    subjects: { cover: 'repos', forgetAfterDays: 7 },
    probation: { enabled: false },
  },
} satisfies Record<string, z.input<typeof Policy>>;
