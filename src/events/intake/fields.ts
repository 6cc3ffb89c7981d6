import { bare, columnFinder, setField } from '../../files/columns.js';
import { isObject } from '../../files/json-value.js';
import { BadEvent } from '../../runtime/errors.js';
import { SCAN_EVENT_TYPES } from '../scan-event.js';
import { refusal, shown } from './refusal.js';
import { isAbsent, readText } from './values.js';

export type Fields = Record<string, unknown>;

const TYPES = ['signal', 'decision', ...SCAN_EVENT_TYPES] as const;
export type EventType = (typeof TYPES)[number];
const TYPE_BY_SPELLING = new Map(TYPES.map((type) => [bare(type), type]));

export function objectOf(row: unknown): Fields {
  if (isObject(row)) return row;
  throw refusal('the event', row, 'is not an object; write it as {"field": "value"}');
}

/** Sorts a row's fields into the known ones, under their exact names, and the others. Empty ones are left out. */
export function fieldSorter(columns: readonly string[]): (row: Fields) => { known: Fields; others: Fields } {
  const columnOf = columnFinder(columns);
  return (row) => {
    const known: Fields = {};
    const others: Fields = {};
    // Own keys only: Avro's records have enumerable methods.
    for (const key of Object.keys(row)) {
      const column = columnOf(key);
      if (!isAbsent(row[key])) setOnce(column === null ? others : known, column ?? key, row[key]);
    }
    return { known, others };
  };
}

export function setOnce(fields: Fields, name: string, value: unknown): void {
  if (Object.hasOwn(fields, name) && fields[name] !== value) {
    throw new BadEvent(`${shown(name)} is given twice, as ${shown(fields[name])} and ${shown(value)}; keep one`);
  }
  setField(fields, name, value);
}

export function readType(value: unknown): EventType | null {
  const word = readText('type', value);
  if (word === null) return null;
  const type = TYPE_BY_SPELLING.get(bare(word));
  if (type) return type;
  throw refusal('type', value, `is not a type of event; use one of ${TYPES.join(', ')}, or rename the field`);
}

export function wrongTopic(type: EventType): BadEvent {
  const topic = type === 'signal' ? 'signals' : type === 'decision' ? 'kill-decisions' : 'scan-events';
  return refusal('type', type, `does not belong on this topic; send it to ${topic}`);
}

const tellingColumnOf = columnFinder(['type', 'subject', 'decision', 'source']);

/** A row's `type`. Without one it is a signal, unless it looks like a decision, even a half-filled one. */
export function typeOf(row: Fields): EventType {
  const telling: Fields = {};
  for (const key of Object.keys(row)) {
    const column = tellingColumnOf(key);
    if (column !== null) telling[column] ??= isAbsent(row[key]) ? null : row[key];
  }
  const { type, subject, decision, source } = telling;
  const hasEither = (subject ?? decision ?? null) !== null;
  const hasBothColumns = subject !== undefined && decision !== undefined;
  return readType(type) ?? (hasEither && (hasBothColumns || (source ?? null) === null) ? 'decision' : 'signal');
}
