import { Policy } from '../../topology/policies.js';
import { parseSettings } from '../config/settings-file.js';
import type { Entrant } from '../replay/question.js';
import { UsageError } from '../runtime/errors.js';
import { changesBetween, loadPolicy, merged, type PolicyChoice } from './policy.js';

export interface Sweep {
  /** A setting's dotted name, such as `nearDuplicate.threshold`. */
  key: string;
  values: unknown[];
}

/** Each value has state of its own. */
const MOST_VALUES = 16;

/** The policies to try, each with how it differs from `reference`. None if neither a policy nor a sweep is given. */
export async function entrantsOf(reference: Policy, choice?: PolicyChoice, sweep?: Sweep): Promise<Entrant[]> {
  const base = choice === undefined ? reference : await loadPolicy(choice);
  const entrant = (name: string, policy: Policy) => ({ name, policy, changes: changesBetween(reference, policy) });
  if (!sweep) return choice === undefined ? [] : [entrant(typeof choice === 'string' ? choice : 'candidate', base)];

  const { key } = sweep;
  const values = new Map(
    sweep.values.map((value) => [typeof value === 'string' ? value : JSON.stringify(value), value]),
  );
  if (values.size === 0 || values.size > MOST_VALUES)
    throw new UsageError(`a sweep takes from 1 to ${MOST_VALUES} values, and this one has ${values.size}`);
  return [...values].map(([name, value]) =>
    entrant(name, parseSettings(Policy, merged(base, settingOf(base, key, value)), `the sweep's ${key}=${name}`)),
  );
}

/** A third part is the name of a source, which may hold dots of its own. One value for a list is a list of one. */
function settingOf(base: Record<string, Record<string, unknown>>, key: string, value: unknown): unknown {
  const [section = '', setting, ...name] = key.split('.');
  if (setting === undefined) return { [section]: value };
  if (name.length > 0) return { [section]: { [setting]: { [name.join('.')]: value } } };
  return { [section]: { [setting]: Array.isArray(base[section]?.[setting]) ? [value].flat() : value } };
}
