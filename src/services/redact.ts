import { lineOf } from '../identity/excerpt.js';

/** Makes an outside service's words fit to log: one short line, with no URL and none of the secrets. */
export function redact(text: string, secrets: (string | null | undefined)[]): string {
  const hidden = secrets.reduce<string>((left, secret) => (secret ? left.replaceAll(secret, '[secret]') : left), text);
  return lineOf(hidden.replace(/https?:\/\/\S+/gi, '[url]'), 300);
}
