import type { Topic } from '../src/runtime/topic.js';
import { STAGES } from './stages.js';
import {
  admitted,
  analyzed,
  cycleEnds,
  cycleReports,
  fresh,
  outbound,
  scanEvents,
  scans,
  signals,
  verdicts,
} from './topics.js';

/**
 * What retention may delete: the topics that grow with every signal, and that no card, gate or figure is rebuilt from.
 * All others keep everything, decisions and policies among them.
 */
export const HISTORY: Topic[] = [
  ...[signals, scanEvents, scans, cycleEnds, fresh, admitted, analyzed, cycleReports, outbound, verdicts],
  ...STAGES.flatMap(({ answers, reroutes }) => [...(answers ? [answers] : []), ...reroutes.values()]),
];
