import { needsToken, request } from './api.js';
import { Store } from './store.js';

const RETRY_MS = 2000;
/** However busy the log is, the page asks again at most this often. */
const QUIET_MS = 1000;

/** Rises whenever the server may have new answers. */
export const revision = new Store(0);
export const isOnline = new Store(true);

const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
const visibilityChange = (listener: () => void) =>
  document.addEventListener('visibilitychange', listener, { once: true });

let isDue = false;
let revisedAtMs = 0;

/** Makes every part of the page ask again. */
export function revise(): void {
  isDue = false;
  revisedAtMs = performance.now();
  revision.set(revision.value + 1);
}

/** A hidden tab hangs up, because a browser allows a site only six connections across all its tabs. */
export async function followChanges(): Promise<void> {
  while (!needsToken.value) {
    if (document.hidden) await new Promise<void>(visibilityChange);
    const hidden = new AbortController();
    visibilityChange(() => hidden.abort());
    await listen(hidden.signal).catch(() => {});
    if (hidden.signal.aborted) continue;
    isOnline.set(false);
    await sleep(RETRY_MS);
  }
}

/** EventSource cannot send a token. The stream has one kind of event, so its data line is all there is to find. */
async function listen(signal: AbortSignal): Promise<void> {
  const { body } = await request('/api/changes', {}, { signal });
  const reader = (body as NonNullable<typeof body>).pipeThrough(new TextDecoderStream()).getReader();
  isOnline.set(true);
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    if (!read.value.includes('data:') || isDue) continue;
    isDue = true;
    void sleep(revisedAtMs + QUIET_MS - performance.now()).then(revise);
  }
}
