import { Admitted, Analyzed } from '../src/events/analysis.js';
import { Batch } from '../src/events/batch.js';
import { Build, BuildRequest } from '../src/events/build.js';
import { Candidate, MapVerdict, RepoPeople } from '../src/events/candidate.js';
import { Card } from '../src/events/card.js';
import { Control } from '../src/events/control.js';
import { CycleReport, Fresh } from '../src/events/cycle.js';
import { Decision } from '../src/events/decision.js';
import { DeliveryReport, Outbound } from '../src/events/delivery.js';
import { Import } from '../src/events/import.js';
import { readDecision, readScanEvent, readSignal, type UserEvent } from '../src/events/intake/index.js';
import { KillState } from '../src/events/kill.js';
import { MappedSource } from '../src/events/mapped-source.js';
import { Scan } from '../src/events/scan.js';
import { ScanEvent } from '../src/events/scan-event.js';
import { Signal } from '../src/events/signal.js';
import { SourceHealth } from '../src/events/source-health.js';
import { Spend } from '../src/events/spend.js';
import { Verdict } from '../src/events/verdict.js';
import { joiner } from '../src/runtime/joiner.js';
import { type Topic, topic } from '../src/runtime/topic.js';

// Every topic keeps everything unless it is compacted: replay needs the history.

const byOrg = ({ org }: { org: string }) => org;
const withColon = joiner(':');
export const bySource = ({ org, source }: { org: string; source: string }) => withColon(org, source);
const byCard = ({ org, id }: Card) => `${org}:${id}`;

// What users write.
export const signals = topic('signals', Signal, { isPublic: true, route: bySource, intake: readSignal });
export const scanEvents = topic('scan-events', ScanEvent, { isPublic: true, route: bySource, intake: readScanEvent });
export const killDecisions = topic('kill-decisions', Decision, {
  isPublic: true,
  isBroadcast: true,
  key: byOrg,
  intake: readDecision,
});

export const TOPIC_OF: Record<UserEvent['kind'], Topic> = {
  signal: signals,
  scan: scanEvents,
  decision: killDecisions,
};

// What users read.
export const scans = topic('scans', Scan, { isPublic: true, route: bySource });
export const boardQueue = topic('board-queue', Card, { isPublic: true, route: byOrg, key: byCard });

// From the application to every task.
export const control = topic('control', Control, { isBroadcast: true });

// Lets a file that was cut short go on from where it stopped.
export const imports = topic('imports', Import, { isBroadcast: true, isCompacted: true, key: ({ id }) => id });

// Lets a producer send a batch again without publishing it twice.
export const batches = topic('batches', Batch, { isBroadcast: true, isCompacted: true, key: ({ id }) => id });

// Between the signal stages.
export const cycleEnds = topic('cycle-ends', CycleReport, { isPacked: true, route: bySource });
export const fresh = topic('fresh', Fresh, { isPacked: true, route: byOrg });
export const admitted = topic('admitted', Admitted, { isPacked: true, route: byOrg });
export const analyzed = topic('analyzed', Analyzed, { isPacked: true, route: byOrg });
export const cycleReports = topic('cycle-reports', CycleReport, { isPacked: true, route: bySource });
export const kills = topic('kills', KillState, { isBroadcast: true, isPacked: true });

// To and from the deliveries.
export const outbound = topic('outbound', Outbound, { isPacked: true, route: ({ card }) => card.org });
export const deliveryReports = topic('delivery-reports', DeliveryReport, {
  isCompacted: true,
  route: byOrg,
  key: ({ org, name }) => `${org}:${name}`,
});

// Between the stages that share the LLM budget.
export const llmSpend = topic('llm-spend', Spend, { isBroadcast: true, isPacked: true });

// What queries are folded from. A verdict stays in the partition of the task that reached it.
export const cards = topic('cards', Card, { isCompacted: true, route: byOrg, key: byCard });
export const sourceHealth = topic('source-health', SourceHealth, {
  isCompacted: true,
  isCoalesced: true,
  route: bySource,
});
export const verdicts = topic('verdicts', Verdict, { isPacked: true });

// The source map.
export const buildRequests = topic('build-requests', BuildRequest, { route: byOrg });
export const builds = topic('builds', Build, { isPublic: true, route: byOrg });
export const candidates = topic('candidates', Candidate, { isPublic: true, route: byOrg });
export const probed = topic('probed', Candidate, { isPublic: true, route: byOrg });
export const ranked = topic('ranked', Candidate, { isPublic: true, route: byOrg });
export const mapVerdicts = topic('map-verdicts', MapVerdict, { isPacked: true, route: byOrg });
export const mapPeople = topic('map-people', RepoPeople, { route: byOrg });
export const sources = topic('sources', MappedSource, { isPublic: true, route: bySource });
