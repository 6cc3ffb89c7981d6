import { digest } from '../../runtime/state/window.js';
import { DAY_MS } from '../../runtime/time.js';
import type { Arrival } from '../arrival.js';
import { Passes, type TriageGate } from '../gate.js';
import { isAnotherRepo, isMergeable } from './near-duplicate.js';

const name = 'board-dedup';
const memory = new Passes(name, 'the same fingerprint was queued that day', () => DAY_MS, true);

const NO_REPO = '';
const ANY_REPO = '*';

export const boardDedup: TriageGate = {
  name,
  memory,
  judge(arrival, task, subject) {
    const { signal, identity, policy } = arrival;
    const fingerprint = signal.fingerprint ?? defaultFingerprint(arrival);
    if (!policy.boardDedup.enabled || fingerprint === null) return null;
    const day = Math.floor(signal.at / DAY_MS);
    const keyIn = (scope: string) => memory.keyOf(arrival, `${day}\n${scope}\n${fingerprint}`);

    // Equal titles must not merge different repos. Keying by repo finds the others without walking past those.
    const isGuarded = signal.fingerprint === null && policy.titleGuards.enabled;
    const repo = isGuarded ? identity.repo : null;
    const own = keyIn(repo ?? NO_REPO);
    const drop =
      memory.find(arrival, task, own) ??
      (isGuarded ? memory.find(arrival, task, keyIn(repo ? NO_REPO : ANY_REPO)) : null);
    if (drop?.card && !(isGuarded && isAnotherRepo(arrival, task, drop.card))) {
      return { ...drop, until: (day + 1) * DAY_MS, merges: isMergeable(subject) };
    }
    memory.note(arrival, task, own, subject.id);
    // Only the day's first: a window walks all the passes of a key, and any number of repos may share a title.
    const ofAnyRepo = repo && keyIn(ANY_REPO);
    if (ofAnyRepo && !memory.find(arrival, task, ofAnyRepo)) memory.note(arrival, task, ofAnyRepo, subject.id);
    return null;
  },
};

/** Null if the signal says too little to be told from others. */
function defaultFingerprint(arrival: Arrival): string | null {
  const { title, content } = arrival.signal;
  const { enabled, minWords } = arrival.policy.titleGuards;
  if (enabled ? arrival.title.words.length < minWords : title === null && content === null) return null;
  return `${title ?? ''}\0${content === null ? '' : digest(content)}`;
}
