/// <reference lib="es2024.string" />

import { BadEvent } from '../../runtime/errors.js';
import { MAX_EVENT_BYTES } from '../../runtime/topic.js';
import { DEFAULT_ORG } from '../org.js';
import { missing, refusal } from './refusal.js';

const MAX_NAME_CHARS = 256;
const CONTROL = /[\p{Cc}\u2028\u2029]/u;
const MOST_KNOWN_NAMES = 50_000;
/** Names that have passed. Giving the same string again spares every later look-up a comparison of its characters. */
const knownNames = new Map<unknown, string>();

export function isAbsent(value: unknown): boolean {
  return value === undefined || value === null || (typeof value === 'string' && value.trim() === '');
}

/** What spreadsheets, databases and data frames write for a missing number or time. As text, these are real words. */
export function isPlaceholder(text: string): boolean {
  return /^(?:|-|–|—|#?n\/a|na|nan|nat|null|none|\\N)$/i.test(text);
}

/** Trimmed, with half characters replaced as UTF-8 would replace them, so that storing it changes nothing. */
export function readText(field: string, value: unknown): string | null {
  if (value === undefined || value === null) return null;
  if (typeof value !== 'string') return textOfScalar(field, value);
  const text = value.trim();
  return text === '' ? null : text.toWellFormed();
}

function textOfScalar(field: string, value: unknown): string {
  if (typeof value === 'boolean') return String(value);
  if (typeof value !== 'number') throw refusal(field, value, 'is not text; write it as a string');
  // Two long ids could have been rounded to the same number.
  if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return String(value);
  throw refusal(field, value, 'is too large a number to keep exactly; write it in quotes');
}

/** An org or a source: these become parts of keys, and are printed everywhere. */
export function readName(field: string, value: unknown): string | null {
  const known = knownNames.get(value);
  if (known !== undefined) return known;
  const name = readText(field, value);
  if (name === null) return null;
  if (name.length > MAX_NAME_CHARS) throw refusal(field, name, `is over ${MAX_NAME_CHARS} characters; shorten it`);
  if (CONTROL.test(name)) throw refusal(field, name, 'holds a control character or line break; remove it');
  if (knownNames.size === MOST_KNOWN_NAMES) knownNames.clear();
  if (name === value) knownNames.set(name, name);
  return name;
}

export function readOrg(value: unknown, fallback: string): string {
  return readName('org', value) ?? (fallback === DEFAULT_ORG ? fallback : (readName('org', fallback) ?? DEFAULT_ORG));
}

export function readSource(value: unknown): string {
  return readName('source', value) ?? missing('source', 'name what was scanned, such as hacker-news');
}

export function readFlag(field: string, value: unknown): boolean {
  const word = readText(field, value)?.toLowerCase() ?? 'false';
  if (/^(?:true|t|yes|y|1|x)$/.test(word)) return true;
  if (/^(?:false|f|no|n|0)$/.test(word)) return false;
  throw refusal(field, value, 'is neither yes nor no; write true or false');
}

/** A list, or text such as `rust, wasm`, `["rust","wasm"]` or `['rust', 'wasm']`. */
export function readTags(field: string, value: unknown): string[] {
  const items = Array.isArray(value) ? value : itemsOf(readText(field, value) ?? '');
  return [...new Set(items.flatMap((item) => readText(`an item of ${field}`, item) ?? []))];
}

function itemsOf(text: string): unknown[] {
  const list = parsedJson(text);
  if (Array.isArray(list)) return list;
  const items = text.replace(/^[[{](.*)[\]}]$/s, '$1').split(/[,;|\n]/);
  return items.map((item) => item.trim().replace(/^(['"])(.*)\1$/, '$2'));
}

/** The list or object that a cell holds as JSON text, or else the value as it is. */
export function parsedJson(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*[[{]/.test(value)) return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

/** Refuses an event whose texts, as UTF-8, exceed the limit together. */
export function checkSize(texts: readonly (string | null)[]): void {
  let bytes = 0;
  for (const text of texts) if (text !== null) bytes += Buffer.byteLength(text);
  if (bytes <= MAX_EVENT_BYTES) return;
  const [size, limit] = [Math.ceil(bytes / 1024), MAX_EVENT_BYTES / 1024];
  throw new BadEvent(`the event is ${size} KiB, larger than the limit of ${limit} KiB; shorten its longest field`);
}
