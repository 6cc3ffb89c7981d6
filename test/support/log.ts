import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import type { ClaimOptions, Lease, Log, LogRecord, TopicSpec, Write } from '../../src/runtime/log.js';

export const TOPICS: TopicSpec[] = [
  { name: 'in', isBroadcast: false, isCompacted: false },
  { name: 'out', isBroadcast: false, isCompacted: false },
  { name: 'all', isBroadcast: true, isCompacted: false },
  { name: 'changes', isBroadcast: false, isCompacted: true },
];

export const never = new AbortController().signal;
export const PATIENTLY = { timeout: 30_000, interval: 20 };

export function write(topic: string, values: string[], partition = 0): Write {
  return { topic, partition, records: values.map((value) => ({ key: value, value: Buffer.from(value) })) };
}

/** Everything below the watermark of the first page. */
export async function readAll(log: Log, topic: string, partition = 0, start = 0) {
  const reader = log.reader();
  const records: LogRecord[] = [];
  for (let from = start, end: number | undefined; end === undefined || from < end; ) {
    const [page] = await reader.read([{ topic, partition, from }], end === undefined ? 0 : 200, never);
    for (const record of page.records) records.push(record);
    from = page.next;
    end ??= page.end;
  }
  await reader.close();
  return records;
}

export async function readTexts(...args: Parameters<typeof readAll>) {
  return (await readAll(...args)).map((record) => String(record.value));
}

/** Claims a stage as a task loop would: each lease is released when it is revoked. */
export function hold(log: Log, stage: string, options: Partial<ClaimOptions> = {}) {
  const stopping = new AbortController();
  const granted: Lease[] = [];
  const held = new Map<number, Lease>();
  const release = (lease: Lease) => {
    if (held.get(lease.partition) !== lease) return;
    held.delete(lease.partition);
    return lease.release();
  };
  const claiming = (async () => {
    const all = { stop: stopping.signal, isStandby: false, warmPartitions: [], inputs: ['in'], ...options };
    for await (const lease of log.claim(stage, all)) {
      granted.push(lease);
      held.set(lease.partition, lease);
      if (lease.revoked.aborted) await release(lease);
      lease.revoked.addEventListener('abort', () => release(lease));
    }
  })();
  const stop = () => {
    stopping.abort();
    return claiming;
  };
  onTestFinished(stop);
  return {
    granted,
    release,
    stop,
    partitions: () => [...held.keys()].sort(),
    async lease(partition = 0) {
      while (!held.has(partition)) await Promise.race([claiming, sleep(10)]);
      return held.get(partition) as Lease;
    },
  };
}
