import { DAY_MS } from '../../runtime/time.js';
import { type Gate, Passes } from '../gate.js';

const name = 'ingest-dedup';
const memory = new Passes(
  name,
  'this source sent the same content',
  ({ ingestDedup }) => ingestDedup.windowDays * DAY_MS,
);

export const ingestDedup: Gate = {
  name,
  memory,
  judge(arrival, task) {
    const { source, contentHash, url, repoId, title, content } = arrival.signal;
    // A signal with no URL is told apart by its repo. The default content hash and the key are one hash, not two.
    const what = contentHash ?? `${url ?? repoId ?? ''}\0${title ?? ''}\0${content ?? ''}`;
    return memory.judge(arrival, task, `${source}\n${what}`);
  },
};
