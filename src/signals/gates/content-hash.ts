import { HOUR_MS } from '../../runtime/time.js';
import { type Gate, Passes } from '../gate.js';

const name = 'content-hash';
const memory = new Passes(
  name,
  'this source sent the same link and title',
  ({ contentHash }) => contentHash.windowHours * HOUR_MS,
);

const LOOSE_SPACE = /[^\S ]| {2}/;

export const contentHash: Gate = {
  name,
  memory,
  judge(arrival, task) {
    const { url, repoId, title, source } = arrival.signal;
    const squeezed = title !== null && LOOSE_SPACE.test(title) ? title.replace(/\s+/g, ' ') : (title ?? '');
    return memory.judge(arrival, task, `${url ?? repoId ?? ''}\0${squeezed}\0${source}`.toLowerCase());
  },
};
