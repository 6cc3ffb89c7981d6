import { Policy } from '../../topology/policies.js';
import { control } from '../../topology/topics.js';
import { Config, type Settings, settingsFrom } from '../config/config.js';
import { type Input, input, type Task } from '../runtime/stage.js';
import { type Timeline, table } from '../runtime/state/stores.js';
import { DAY_MS } from '../runtime/time.js';
import { applyPolicy, configure, type OrderHandler, tick } from './orders.js';

/** No org has an empty name. */
const ALL_ORGS = '';
export const DEFAULT_POLICY = Policy.parse({});
const NO_SETTINGS = settingsFrom(Config.parse({}));

/** What an earlier release stored lacks the settings added since. They take their defaults. */
export const revivePolicy = (stored: unknown): Policy => Policy.parse(stored);
export const reviveSettings = (stored: unknown): Settings => ({ ...NO_SETTINGS, ...(stored as Settings) });

const policies = table('policies', { isResident: true, revive: revivePolicy });
const settings = table('settings', { isResident: true, revive: reviveSettings });

/** A stage that reads `controlInput` declares these. */
export const controlStores = [policies, settings];

export function policyOf(task: Task, org: string): Policy {
  return task.get(policies, org) ?? task.get(policies, ALL_ORGS) ?? DEFAULT_POLICY;
}

export function settingsOf(task: Task, org: string): Settings {
  return task.get(settings, org) ?? NO_SETTINGS;
}

export function orgsWithSettings(task: Task): string[] {
  return task.entries(settings).map(([org]) => org);
}

const keepInForce = [
  applyPolicy.handle(({ org, body }, task) => task.set(policies, org ?? ALL_ORGS, revivePolicy(body))),
  configure.handle(({ org, body }, task) => task.set(settings, org, reviveSettings(body))),
];

/** Keeps the task's policies and settings, and then hands each order to the stage's own handlers. */
export function controlInput(...own: OrderHandler[]): Input {
  const handlers = [...keepInForce, ...own];
  return input(control, ({ type, org, at, body }, task, from) => {
    for (const handler of handlers)
      if (handler.type === type) handler.step({ org, at, body: JSON.parse(body) }, task, from);
  });
}

/** A timeline, and how far from an entry's time the policy lets it match. */
export interface Memory {
  timeline: Timeline;
  windowMs(policy: Policy): number;
}

/** Orgs share segments, so a tick forgets only what no org's policy could still need. */
export function forgetOnTick(memories: Memory[]): OrderHandler {
  return tick.handle(({ at: nowMs }, task) => {
    const inForce = [policyOf(task, ALL_ORGS), ...task.entries(policies).map(([, policy]) => policy)];
    const longest = (msOf: (policy: Policy) => number) => Math.max(...inForce.map(msOf));
    const horizonMs = longest(({ memory }) => memory.horizonDays * DAY_MS);
    for (const { timeline, windowMs } of memories)
      task.expire(timeline, { nowMs, windowMs: longest(windowMs), horizonMs });
  });
}
