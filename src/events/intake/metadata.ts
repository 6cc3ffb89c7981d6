import { isObject, isTooDeep, TOO_DEEP } from '../../files/json-value.js';
import { BadEvent, messageOf } from '../../runtime/errors.js';
import { type Fields, setOnce } from './fields.js';
import { isAbsent, parsedJson } from './values.js';

/** The JSON text of a signal's `metadata` together with its unknown fields. */
export function readMetadata(value: unknown, others: Fields): string | null {
  const given = isAbsent(value) ? {} : parsedJson(value);
  const metadata = isObject(given) ? { ...given } : { metadata: given };
  for (const name of Object.keys(others)) setOnce(metadata, name, others[name]);
  if (isTooDeep(metadata)) throw new BadEvent(`metadata is ${TOO_DEEP}; flatten it`);
  try {
    const text = JSON.stringify(metadata);
    return text === '{}' ? null : text;
  } catch (error) {
    throw new BadEvent(`metadata cannot be written as JSON: ${messageOf(error)}`);
  }
}
