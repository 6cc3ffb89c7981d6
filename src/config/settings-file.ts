import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import type * as z from 'zod';
import { messageOf, UsageError } from '../runtime/errors.js';

const MAX_FILE_BYTES = 4 * 1024 * 1024;

export async function settingsText(path: string): Promise<string> {
  const bytes = await buffer(createReadStream(path, { end: MAX_FILE_BYTES }));
  if (bytes.length > MAX_FILE_BYTES) throw new Error('it is over the limit of 4 MiB');
  // The parser takes a lone CR for no line break, so a first comment would swallow the whole file.
  return new TextDecoder('utf-8', { fatal: true }).decode(bytes).replace(/\r\n?/g, '\n');
}

/** Reads a YAML or JSON file of settings. An empty file is an empty object, and an empty section is absent. */
export async function readSettingsFile(path: string): Promise<unknown> {
  const { parse } = await import('yaml');
  try {
    const settings = parse(await settingsText(path), { merge: true, logLevel: 'error' }) ?? {};
    if (settings.constructor === Object)
      for (const name in settings) if (settings[name] === null) delete settings[name];
    return settings;
  } catch (error) {
    // The rest of a parser's message quotes the line, which may hold a secret.
    throw new UsageError(`cannot read ${path}: ${messageOf(error).split('\n')[0]?.replace(/:$/, '')}`);
  }
}

/** Refuses wrong and unknown settings, each by its full name. */
export function parseSettings<Schema extends z.ZodType>(
  schema: Schema,
  given: unknown,
  what: string,
): z.output<Schema> {
  const parsed = schema.safeParse(given);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.flatMap((issue) =>
    issue.code === 'unrecognized_keys'
      ? issue.keys.map((key) => `${[...issue.path, key].join('.')} is not a setting`)
      : `${issue.path.join('.') || 'the whole'}: ${issue.message}`,
  );
  throw new UsageError(`${what} is not valid: ${faults.join('; ')}`);
}
