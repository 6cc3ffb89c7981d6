import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { openSluice, type Sluice, type SluiceOptions } from '../../src/index.js';

const START_MS = Date.parse('2026-03-01T09:00:00Z');

/** So many hours after the morning on which the made-up histories start. */
export const hour = (hours: number) => new Date(START_MS + hours * 3_600_000).toISOString();
export const day = (days: number) => hour(days * 24);

/** A folder that is deleted when the test ends. */
export function scratch(): string {
  const folder = mkdtempSync(join(tmpdir(), 'sluice-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** The library on a new embedded log, closed when the test ends. Threads need the build, so it uses none. */
export async function open(options: SluiceOptions = {}): Promise<Sluice> {
  const sluice = await openSluice({ data: options.data ?? scratch(), threads: 1, env: {}, ...options });
  onTestFinished(() => sluice.close());
  return sluice;
}

export async function allCards(sluice: Sluice) {
  return (await sluice.board({ all: true })).cards;
}

export async function exported(sluice: Sluice, topic: string) {
  const events = [];
  for await (const page of sluice.exportTopic(topic)) events.push(...page);
  return events;
}
