import { bySource } from '../../topology/topics.js';
import { policyOf, settingsOf } from '../control/in-force.js';
import { configure, tick } from '../control/orders.js';
import type { SourceHealth } from '../events/source-health.js';
import { DAY_MS, HOUR_MS, iso, MINUTE_MS } from '../runtime/time.js';
import { healthOf, healths, saveHealth, usualCooldownMs } from './health.js';
import { listingOf } from './manifest.js';
import { admit, dropOf, record, requestFor } from './requests.js';

const FIRST_RETRY_MS = MINUTE_MS;
const LONGEST_RETRY_MS = 6 * HOUR_MS;

/** When the schedule next asks the gates about a source; null for at once. A failed scan is retried later and later. */
export function dueAt({ admittedAt, failedAt, failures }: SourceHealth, cooldownMs: number): number | null {
  if (admittedAt !== null) return admittedAt + cooldownMs;
  if (failedAt === null || failures === 0) return null;
  return failedAt + Math.min(FIRST_RETRY_MS * 2 ** (failures - 1), LONGEST_RETRY_MS, cooldownMs);
}

/** Gives each configured source a row, so that the schedule finds it. */
export const enrol = configure.handle(({ org, body }, task) => {
  for (const { name: source } of body.sources ?? [])
    if (task.owns(bySource({ org, source }))) saveHealth(task, healthOf(task, org, source));
});

/** A source that a gate holds back is asked about on every tick, so that it resumes at once, but gets one verdict a day. */
export const sendDue = tick.handle(({ at }, task, position) => {
  for (const [, health] of task.entries(healths)) {
    const isDue = (cooldownMs: number) => at >= (dueAt(health, cooldownMs) ?? at);
    const listed = listingOf(health, settingsOf(task, health.org).sources);
    // On most ticks this much settles it, and no ledger is added up.
    if (!listed?.scanner || !isDue(usualCooldownMs(health, listed, policyOf(task, health.org)))) continue;
    const request = requestFor(task, health, at);
    if (request.isPruned || !isDue(request.cooldownMs)) continue;
    const drop = dropOf(request, task);
    if (!drop) {
      admit(task, request, iso(at), position);
    } else if (health.skippedAt === null || at >= health.skippedAt + DAY_MS) {
      record(task, request, position, drop);
      saveHealth(task, { ...health, skippedAt: at });
    }
  }
});
