/** The end of a command's help. Each line is what follows `sluice`. */
export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  sluice ${line}`).join('\n')}`;
}
