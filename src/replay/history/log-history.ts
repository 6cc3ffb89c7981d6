import {
  admitted,
  analyzed,
  cycleEnds,
  cycleReports,
  fresh,
  mapVerdicts,
  scans,
  verdicts,
} from '../../../topology/topics.js';
import type { MapVerdict } from '../../events/candidate.js';
import type { Fresh } from '../../events/cycle.js';
import { Partitioner } from '../../runtime/partitioner.js';
import type { Stored } from '../../runtime/read-topic.js';
import { receipts } from '../../runtime/system-topics.js';
import type { Topic } from '../../runtime/topic.js';
import { triage } from '../../signals/triage.js';
import { sourceGates } from '../../sources/stage.js';
import type { Baseline } from '../comparison/baseline.js';
import { Meter } from '../simulation/meter.js';
import { Answers } from './answers.js';
import { GATED_STAGES, type History } from './history.js';
import { Recording, type RecordingParts } from './recording.js';
import { Retake } from './retake.js';
import { movesIn } from './script.js';
import { INNER_TOPICS, Timetable } from './timetable.js';

/** Verdicts and receipts must end together, and all that those receipts name must lie within the rest. */
export function openRecording(parts: RecordingParts): Promise<Recording> {
  return Recording.open(parts, [receipts, verdicts], [admitted, mapVerdicts, scans, ...INNER_TOPICS]);
}

/** The history in a log. Its baseline is what really happened, so that is read, not simulated. */
export async function logHistory(recording: Recording, org: string, baseline: Baseline): Promise<History> {
  async function each<Event extends { org: string }>(topic: Topic<Event>, note: (stored: Stored<Event>) => void) {
    for await (const page of recording.events(topic))
      for (const stored of page) if (stored.event.org === org) note(stored);
  }
  await each(verdicts, ({ event, partition }) => baseline.add(event, partition));

  const { hasScanRequests } = baseline;
  const timetable = new Timetable();
  const { partitions } = recording;
  const home = new Partitioner(partitions).of(org);
  await noteFresh(recording, org, home, timetable);
  for (const topic of INNER_TOPICS.filter((each) => each !== fresh)) {
    if (hasScanRequests || (topic !== cycleEnds && topic !== cycleReports))
      await each(topic, (stored) => timetable.note(topic, stored));
  }

  const answers = new Answers();
  await each(analyzed, ({ event, record }) => answers.noteAnswer(event, record.offset));
  await each(admitted, ({ event }) => answers.noteRequest(event));
  if (answers.bill.tokens > 0) answers.bill.calls = await analysisCalls(recording, org, home);
  const meter = new Meter(answers, baseline.figures);
  await each(admitted, ({ event }) => meter.ask(event));

  const judged: MapVerdict[] = [];
  await each(mapVerdicts, ({ event }) => judged.push(event));
  const scansOf: History['scans'] = new Map();
  await each(scans, ({ event }) => scansOf.get(event.source)?.push(event) ?? scansOf.set(event.source, [event]));

  const all = Array.from({ length: partitions }, (_, partition) => partition);
  const tasks = GATED_STAGES.filter((stage) => hasScanRequests || stage !== sourceGates).flatMap((stage) =>
    (stage === triage ? [home] : all).map((partition) => ({ stage, partition })),
  );
  const moves = () => movesIn({ recording, org, timetable }, tasks);
  return { org, partitions, tasks, timetable, answers, mapVerdicts: judged, scans: scansOf, moves };
}

/** In the order that triage took them. */
async function noteFresh(recording: Recording, org: string, home: number, timetable: Timetable): Promise<void> {
  const retake = new Retake(recording.tape(fresh, home), (record) => recording.eventsIn(fresh, home, record));
  const note = async (pages: AsyncIterable<Stored<Fresh>[]>, offset?: number) => {
    for await (const page of pages)
      for (const stored of page) if (stored.event.org === org) timetable.note(fresh, stored, offset);
  };
  let lastTurn = 0;
  for await (const { range, turn } of recording.rangesOf(triage.name, home)) {
    if (range.topic !== fresh.name) continue;
    await note(retake.itemsIn(range), range.through === null ? undefined : turn - 1);
    lastTurn = turn;
  }
  await note(retake.rest(recording.endOf(fresh, home)), lastTurn);
}

async function analysisCalls(recording: Recording, org: string, partition: number): Promise<number> {
  let calls = 0;
  for await (const { event } of recording.receiptsOf('analyze', partition))
    for (const count of event.counts)
      if (count.org === org && count.name === 'llm.analysis.calls') calls += count.amount;
  return calls;
}
