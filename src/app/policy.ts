import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import type * as z from 'zod';
import { Policy, PRESETS } from '../../topology/policies.js';
import { control } from '../../topology/topics.js';
import { parseSettings, readSettingsFile } from '../config/settings-file.js';
import { DEFAULT_POLICY, revivePolicy } from '../control/in-force.js';
import { applyPolicy as applyOrder } from '../control/orders.js';
import { isObject } from '../files/json-value.js';
import { UsageError } from '../runtime/errors.js';
import { inForceShelf } from '../views/shelves.js';
import type { ViewStore } from '../views/view-store.js';
import { append } from './append.js';
import type { Session } from './session.js';

export type PresetName = keyof typeof PRESETS;
/** A built-in policy's name, a YAML or JSON file, or settings. Settings change `default`, or what they `extends`. */
export type PolicyChoice = string | (z.input<typeof Policy> & { extends?: PresetName });

export interface PolicyChange {
  setting: string;
  from: unknown;
  to: unknown;
}

const isPreset = (name: unknown): name is PresetName => typeof name === 'string' && Object.hasOwn(PRESETS, name);
const PRESET_NAMES = Object.keys(PRESETS).join(' or ');

/** Checks a policy and fills it in. A wrong or unknown setting is refused by name. */
export async function loadPolicy(choice: PolicyChoice): Promise<Policy> {
  if (isPreset(choice)) return Policy.parse(PRESETS[choice]);
  if (typeof choice === 'string' && !existsSync(choice))
    throw new UsageError(`the policy ${choice} is neither a file nor ${PRESET_NAMES}`);
  const what = typeof choice === 'string' ? `the policy ${choice}` : 'the policy';
  const given = typeof choice === 'string' ? await readSettingsFile(choice) : choice;
  if (!isObject(given)) return parseSettings(Policy, given, what);
  const { extends: base = 'default', ...changes } = given;
  if (!isPreset(base)) throw new UsageError(`${what} is not valid: extends must be ${PRESET_NAMES}`);
  return parseSettings(Policy, merged(PRESETS[base], changes), what);
}

export function merged(base: unknown, changes: unknown): unknown {
  if (!isObject(base) || !isObject(changes)) return changes;
  return {
    ...base,
    ...Object.fromEntries(Object.entries(changes).map(([key, value]) => [key, merged(base[key], value)])),
  };
}

export function changesBetween(from: unknown, to: unknown, setting = ''): PolicyChange[] {
  if (!isObject(from) || !isObject(to)) return isDeepStrictEqual(from, to) ? [] : [{ setting, from, to }];
  return Object.keys({ ...from, ...to }).flatMap((key) =>
    changesBetween(from[key], to[key], setting ? `${setting}.${key}` : key),
  );
}

/** The org's own policy, else that of all orgs. An empty org asks for the latter. */
export function policyIn(store: ViewStore, org: string): Policy {
  const order = inForceShelf.get(store, applyOrder.type, org) ?? inForceShelf.get(store, applyOrder.type, '');
  return order ? revivePolicy(JSON.parse(order.body)) : DEFAULT_POLICY;
}

export async function policy(session: Session): Promise<Policy> {
  return policyIn(await session.view.catchUp([inForceShelf]), session.org);
}

export async function diffPolicy(session: Session, choice: PolicyChoice): Promise<PolicyChange[]> {
  return changesBetween(await policy(session), await loadPolicy(choice));
}

export async function applyPolicy(session: Session, choice: PolicyChoice): Promise<PolicyChange[]> {
  const next = await loadPolicy(choice);
  const store = await session.view.catchUp([inForceShelf]);
  const { org, isOrgNamed, now } = session;
  // An org that has a policy of its own no longer follows that of all orgs, and `default` is the org unless one is named.
  const scopes = isOrgNamed ? [org] : inForceShelf.get(store, applyOrder.type, org) ? [null, org] : [null];
  const changes = changesBetween(policyIn(store, org), next);
  const isNew = (scope: string | null) =>
    inForceShelf.get(store, applyOrder.type, scope ?? '')?.body !== JSON.stringify(next);
  await append(
    session,
    control,
    scopes.filter(isNew).map((scope) => applyOrder.event(scope, now(), next)),
  );
  return changes;
}
