import * as z from 'zod';
import type { Policy } from '../../../topology/policies.js';
import { type Listed, listedFrom } from '../../config/sources.js';
import { reviveSettings } from '../../control/in-force.js';
import { configure } from '../../control/orders.js';
import { SCANNERS } from '../../events/scan.js';
import type { SourceHealth } from '../../events/source-health.js';
import { repoOf } from '../../identity/subject.js';
import { time } from '../../runtime/schema/fields.js';
import { presenter } from '../../runtime/schema/presenter.js';
import { FOREVER_MS, HOUR_MS } from '../../runtime/time.js';
import { nextProbationAt } from '../../sources/gates/auto-kill.js';
import { type Condition, conditionOf, newHealth } from '../../sources/health.js';
import { listingOf } from '../../sources/manifest.js';
import { dueAt } from '../../sources/schedule.js';
import { healthShelf, inForceShelf, killShelf } from '../../views/shelves.js';
import type { ViewStore } from '../../views/view-store.js';
import { activeKillOn } from '../kills.js';
import { policyIn } from '../policy.js';
import type { Session } from '../session.js';

export const SourceStatus = z.object({
  source: z.string(),
  status: z
    .enum(['REMOVED', 'KILLED', 'PRUNED', 'EXHAUSTED', 'AUDIT_FLAGGED', 'FAILING', 'ACTIVE'])
    .describe('The first of these that holds.'),
  scanner: z.enum(SCANNERS).nullable().describe('Null for a source that Sluice does not scan itself.'),
  listedBy: z.enum(['config', 'map']).nullable(),
  nicheTags: z.array(z.string()),
  isPinned: z.boolean(),
  score: z.number(),
  cycles: z.int().describe('How many have been judged.'),
  consecutiveZeroCycles: z.int(),
  totalIcpHits: z.int(),
  flaggedAt: time.nullable().describe('When the ICP audit flagged it. A hit clears it.'),
  recommendation: z.enum(['KILL']).nullable(),
  lastYieldAt: time.nullable(),
  lastScanAt: time.nullable().describe('When a scan last completed.'),
  failure: z.string().nullable().describe('Why its latest scan failed, if it did.'),
  cooldownHours: z.number(),
  nextScanAt: time.nullable().describe('The present time if it is due; null if no scan is to come.'),
  exhaustedSince: time.nullable(),
  prunedAt: time.nullable().describe('When it left the manifest, or will unless it recovers.'),
});
export type SourceStatus = z.input<typeof SourceStatus>;

export interface SourceQuery {
  /** Only those that the ICP audit has flagged. */
  atRisk?: boolean;
}

const show = presenter(SourceStatus);

export async function sources(session: Session, { atRisk = false }: SourceQuery = {}): Promise<SourceStatus[]> {
  const { org } = session;
  const store = await session.view.catchUp([healthShelf, inForceShelf, killShelf]);
  const configured = configuredIn(session, store);
  const healths = new Map(configured.map(({ name }) => [name, newHealth(org, name)]));
  for (const health of healthShelf.list(store, org)) healths.set(health.source, health);
  const known = { store, configured, policy: policyIn(store, org), nowMs: session.now() };
  return [...healths.values()]
    .map((health) => show(statusOf(health, known)))
    .filter(({ recommendation }) => !atRisk || recommendation)
    .sort((a, b) => a.source.localeCompare(b.source));
}

/** Whether the schedule looks after it. */
export function isInManifest({ scanner, status }: SourceStatus): boolean {
  return scanner !== null && status !== 'PRUNED';
}

function configuredIn({ hasConfig, config, org }: Session, store: ViewStore): Listed[] {
  if (hasConfig) return config.sources.map(listedFrom);
  return reviveSettings(JSON.parse(inForceShelf.get(store, configure.type, org)?.body ?? '{}')).sources;
}

interface Known {
  store: ViewStore;
  configured: Listed[];
  policy: Policy;
  nowMs: number;
}

function statusOf(health: SourceHealth, { store, configured, policy, nowMs }: Known): z.output<typeof SourceStatus> {
  const { org, source, nicheTags, isPinned, failure } = health;
  const listed = listingOf(health, configured);
  const condition = conditionOf(health, listed, nowMs, policy);
  const { exhaustedSince, prunedAt } = condition;
  const { score, cycles, consecutiveZeroCycles, flaggedAt, lastYieldAt } = condition.standing;
  const kill = activeKillOn(store, org, [repoOf(source)], nowMs);
  const killEndMs = kill ? (kill.until ? Date.parse(kill.until) : FOREVER_MS) : nowMs;
  const isRemoved = listed === null && health.isRemoved;
  const holds = {
    REMOVED: isRemoved,
    KILLED: kill !== null,
    PRUNED: condition.isPruned,
    EXHAUSTED: exhaustedSince !== null,
    AUDIT_FLAGGED: flaggedAt !== null,
    FAILING: failure !== null,
    ACTIVE: true,
  };
  return {
    source,
    status: SourceStatus.shape.status.options.find((status) => holds[status]) ?? 'ACTIVE',
    scanner: listed?.scanner ?? null,
    listedBy: listed && (configured.includes(listed) ? 'config' : 'map'),
    nicheTags,
    isPinned,
    score,
    cycles,
    consecutiveZeroCycles,
    totalIcpHits: health.ledger.totalIcpHits,
    flaggedAt,
    recommendation: flaggedAt === null || isRemoved ? null : 'KILL',
    lastYieldAt,
    lastScanAt: health.completedAt,
    failure,
    cooldownHours: condition.cooldownMs / HOUR_MS,
    nextScanAt: isRemoved || killEndMs === FOREVER_MS ? null : nextScanAt(health, condition, policy, killEndMs),
    exhaustedSince,
    prunedAt,
  };
}

function nextScanAt(health: SourceHealth, condition: Condition, policy: Policy, earliestMs: number): number | null {
  const { admittedAt, isPinned } = health;
  const at = Math.max(earliestMs, dueAt(health, condition.cooldownMs) ?? earliestMs);
  if (condition.exhaustedSince === null || isPinned) return at;
  return nextProbationAt(condition, policy, at, (fromMs) => admittedAt !== null && admittedAt >= fromMs);
}
