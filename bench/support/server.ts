import { setTimeout as sleep } from 'node:timers/promises';
import { Running, SLUICE } from './processes.js';

/** `sluice serve` on the embedded log in that folder, once it is ready. */
export async function startServer(data: string) {
  const running = new Running([...SLUICE, 'serve', '--port', '0', '--data', data]);
  let url: string | undefined;
  while (!url || !(await fetch(`${url}/readyz`)).ok) {
    await sleep(50);
    running.checkAlive();
    url ??= /"url":"(.+?)"/.exec(running.output)?.[1];
  }

  async function call(path: string, body?: string | Buffer, headers = {}) {
    const response = await fetch(url + path, { method: body ? 'POST' : 'GET', body, headers });
    if (response.status !== 200) throw new Error(`${path} answered ${response.status}: ${await response.text()}`);
    return response.json();
  }
  return { running, url, call };
}
