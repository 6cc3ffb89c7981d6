import { domainToASCII } from 'node:url';
import * as z from 'zod';
import { days, fraction, hours, section } from './settings.js';

const EXPECTED_HOST = 'expected a host such as example.com';
const host = z
  .string()
  // Left to itself, `domainToASCII` would cut off a path, and so block the whole host.
  .regex(/^[^/?#\\]*$/, { error: EXPECTED_HOST, abort: true })
  .overwrite((name) =>
    domainToASCII(
      name
        .trim()
        .replace(/^(\*|www)?\./i, '')
        .replace(/\.$/, ''),
    ),
  )
  .regex(/^[\w-]+(\.[\w-]+)*$/, EXPECTED_HOST);

/** The signal gates and the board. A window of 0 turns its gate off. */
export const signalSettings = {
  killList: section({ days: days.default(7) }),
  blocklist: section({ hosts: z.array(host).default([]) }),
  ingestDedup: section({ windowDays: days.default(7) }),
  contentHash: section({ windowHours: hours.default(24) }),
  nearDuplicate: section({
    threshold: fraction.default(0.72),
    windowDays: days.default(7),
    scope: z.enum(['window', 'cycle']).default('window'),
  }),
  titleGuards: section({ enabled: z.boolean().default(true), minWords: z.int().min(1).default(3) }),
  sourceHook: section({ windowHours: hours.default(24) }),
  session: section({ windowHours: hours.default(6) }),
  /** What `session`, `adjudicated` and `seen` cover, and whether the last two ever forget. */
  subjects: section({
    cover: z.enum(['all', 'repos']).default('all'),
    forgetAfterDays: days.nullable().default(null),
  }),
  reopen: section({ afterDays: days.default(7), maxSimilarity: fraction.default(0.3) }),
  boardDedup: section({ enabled: z.boolean().default(true) }),
  board: section({ staleAfterDays: days.default(14) }),
  /** When a card is marked as looking like killed ones. Each clue that it shares with each KILL is one of evidence. */
  lookalikes: section({
    enabled: z.boolean().default(true),
    minEvidence: z.int().min(1).default(2),
    minKillShare: fraction.default(0.8),
  }),
  /** A gate's memory outlives its window until this long after it was written. */
  memory: section({ horizonDays: days.default(7) }),
};
