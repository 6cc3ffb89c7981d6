/** Accounts that act for a machine and do not say so in their names. */
export const KNOWN_BOTS = ['copilot', 'dependabot', 'github-actions', 'renovate', 'codecov-commenter'];

/** Never by a bare "bot": talbot and abbot are people. `denied` is in lower case. */
export function isBot(login: string, denied: readonly string[] = KNOWN_BOTS): boolean {
  return /\[bot\]$|-bot(?:-|$)/i.test(login) || denied.includes(login.toLowerCase());
}
