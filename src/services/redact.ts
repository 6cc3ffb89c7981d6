const LONGEST_REASON = 300;

/** Makes an outside service's words fit to log: one short line, with no URL and none of the secrets. */
export function redact(text: string, secrets: (string | null | undefined)[]): string {
  return secrets
    .reduce<string>((left, secret) => (secret ? left.replaceAll(secret, '[secret]') : left), text)
    .replace(/https?:\/\/\S+/gi, '[url]')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .slice(0, LONGEST_REASON)
    .replace(/[\ud800-\udbff]$/, '');
}
