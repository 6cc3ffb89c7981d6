import { HOUR_MS } from '../../runtime/time.js';
import type { Admission } from '../admissions.js';
import type { SourceGate } from '../gate.js';

export const rateLimit: SourceGate = {
  name: 'rate-limit',
  judge({ admissions, cooldownMs, at }) {
    const near = admissions.between(at - cooldownMs + 1, at + cooldownMs - 1);
    const last = near.at(-1);
    if (!last) return null;
    const distanceMs = (admission: Admission) => Math.abs(admission.at - at);
    const nearest = near.reduce((best, each) => (distanceMs(each) < distanceMs(best) ? each : best));
    return {
      reason: `a scan was admitted within ${Number((cooldownMs / HOUR_MS).toFixed(2))} h`,
      matched: { at: nearest.at, position: nearest.position },
      until: last.at + cooldownMs,
    };
  },
};
