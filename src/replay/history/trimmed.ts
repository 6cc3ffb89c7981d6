import { HISTORY } from '../../../topology/retention.js';
import { control } from '../../../topology/topics.js';
import { retain } from '../../control/orders.js';
import { Recording, type RecordingParts } from './recording.js';

/** Whether retention has deleted the start of history, and with it the way to the state that the rest was judged in. */
export async function isTrimmed(parts: RecordingParts): Promise<boolean> {
  const recording = await Recording.open(parts, [control, ...HISTORY]);
  try {
    return (await hasHadRetention(recording)) && (await lacksAnyStart(recording));
  } finally {
    await recording.close();
  }
}

async function hasHadRetention(recording: Recording): Promise<boolean> {
  for await (const page of recording.events(control))
    if (page.some(({ event }) => event.type === retain.type)) return true;
  return false;
}

async function lacksAnyStart(recording: Recording): Promise<boolean> {
  for (const topic of HISTORY) {
    for (let partition = 0; partition < recording.partitions; partition++) {
      if (recording.endOf(topic, partition) === 0) continue;
      if ((await recording.tape(topic, partition).recordsUpTo(1).next()).done) return true;
    }
  }
  return false;
}
