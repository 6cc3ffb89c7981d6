import { cycleEnds, cycleReports, scanEvents, scans, sourceHealth, sources, verdicts } from '../../topology/topics.js';
import { killListInputs, killListStores } from '../board/kill-list.js';
import { controlInput, controlStores, policyOf } from '../control/in-force.js';
import type { CycleReport } from '../events/cycle.js';
import { defineStage } from '../runtime/define-stage.js';
import type { Position } from '../runtime/schema/fields.js';
import { input, type Task } from '../runtime/stage.js';
import { admissionDays } from './admissions.js';
import { curateHandler, followMap } from './curation.js';
import { withReport } from './cycles.js';
import { healthOf, healths, saveHealth } from './health.js';
import { applyScanEvent } from './scan-events.js';
import { enrol, sendDue } from './schedule.js';

export const sourceGates = defineStage({
  name: 'sources',
  inputs: [
    controlInput(enrol, curateHandler, sendDue),
    ...killListInputs,
    input(sources, followMap),
    input(cycleReports, noteReport),
    input(scanEvents, applyScanEvent, { trails: [sources, cycleReports] }),
  ],
  outputs: [scans, cycleEnds, sourceHealth, verdicts],
  stores: [...controlStores, ...killListStores, healths, admissionDays],
});

function noteReport(report: CycleReport, task: Task, position: Position): void {
  const health = healthOf(task, report.org, report.source);
  const ledger = withReport(health.ledger, report, position, policyOf(task, report.org));
  if (ledger !== health.ledger) saveHealth(task, { ...health, ledger });
}
