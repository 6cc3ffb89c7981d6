import { readdirSync, readFileSync } from 'node:fs';

export const PAGES = [
  'README.md',
  'CHANGELOG.md',
  ...readdirSync('docs').flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];

const BLOCK = /^ *```(\w*)\n(.*?)^ *```/gms;

export const textOf = (page: string) => readFileSync(page, 'utf8');

export const proseOf = (page: string) => textOf(page).replace(BLOCK, '');

export function blocksOf(page: string, ...languages: string[]): string[] {
  return [...textOf(page).matchAll(BLOCK)].flatMap(([, language, code]) => (languages.includes(language) ? code : []));
}

/** The arguments of each `sluice` command in a script, without what the shell keeps: pipes, redirections, comments. */
export function commandsIn(script: string): string[][] {
  const lines = script.replaceAll('\\\n', ' ').matchAll(/(?:^|[|&] )\s*(?:\$ |npx )?(?:[A-Z_]+=\S* )*sluice (.*)/gm);
  return [...lines].map(([, line]) => {
    const words = line.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g);
    const end = words.findIndex((word) => /^(\d?[<>]|[|&;#])/.test(word));
    return words.slice(0, end < 0 ? undefined : end).map((word) => word.replace(/(["'])(.*?)\1/g, '$2'));
  });
}
