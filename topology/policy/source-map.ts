import * as z from 'zod';
import { KNOWN_BOTS } from '../../src/identity/bots.js';
import { days, fraction, section } from './settings.js';

const count = z.int().min(0);

export const sourceMapSettings = {
  mapPrefilter: section({ content: z.boolean().default(true), idleDays: days.default(365) }),
  mapProbe: section({
    windowDays: z.int().min(1).max(366).default(90),
    /** Accounts that are bots without saying so in their names. */
    bots: z.array(z.string().trim().toLowerCase()).default(KNOWN_BOTS),
  }),
  /** When a probe's figures can be trusted. */
  mapEvidence: section({
    /** An archive has lost its other events if pushes are over the one share and stars are under the other. */
    maxPushShare: fraction.default(0.75),
    minStarShare: fraction.default(0.015),
    /** Of the stars that a repo is known to have gained, the share that the archive must hold. */
    minStarCapture: fraction.default(0.2),
    /** Below this share of its hours, a window is partial, and these numbers of people are needed. */
    minTimeShare: fraction.default(0.75),
    minPeopleToTrust: count.default(20),
    minPeopleToReject: count.default(50),
  }),
  mapGate: section({
    minContributorRatio: fraction.default(0.05),
    competitorMinPeople: count.default(200),
    minFit: fraction.default(0.4),
    maxSignalsPerPerson: z.number().min(0).default(100),
    minPeople: count.default(10),
    maxSources: count.default(60),
  }),
};
