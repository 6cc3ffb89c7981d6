import { pause } from '../runtime/waiting.js';
import { FOLDS } from '../views/folds.js';
import type { Session } from './session.js';

const POLL_MS = 250;

/** It watches the log, not this process's commits, so it notices any process's work. The first yield is at once. */
export async function* changes({ log, view }: Session, stop: AbortSignal): AsyncGenerator<void> {
  const topics = [...new Set(FOLDS.map(({ topic }) => topic.name))];
  for (let seen = ''; !stop.aborted; await pause(POLL_MS, stop)) {
    const ends = JSON.stringify(await log.ends(topics));
    if (ends === seen || stop.aborted) continue;
    seen = ends;
    await view.catchUp();
    yield;
  }
}
