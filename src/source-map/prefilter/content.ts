import { CONTENT_KINDS, CONTENT_TOPICS, SOFTWARE } from './vocabulary.js';

export interface Described {
  /** As owner/repo, in its own case. */
  name: string;
  description: string | null;
  topics: string[];
  language: string | null;
}

/** What a repo is gets said early. Later sentences tell of its docs, or of what it was made for. */
const LEAD_CHARS = 160;
const AFTER_THE_HEAD = / (?:about|of|for|on|using|with|in|to|from|by|and) |[.,:!] /;
const PROSE_LANGUAGES = new Set(['markdown', 'tex', 'mdx', 'asciidoc', 'jupyter notebook']);

/** Why a repo is for reading and not for running, such as `a tutorial ("crash course")`. Null when in doubt. */
export function contentClue({ name: repo, description, topics, language }: Described): string | null {
  const name = wordsOf(repo.slice(repo.indexOf('/') + 1));
  const lead = leadOf(description ?? '');
  // Whichever comes first is the head of the sentence: "a tool to make cheat sheets", "cheat sheets for a tool".
  const softwareAt = lead.search(SOFTWARE);
  const isSoftware = softwareAt >= 0;

  for (const kind of CONTENT_KINDS) {
    const said = kind.phrases.exec(lead);
    if (said && (!isSoftware || said.index <= softwareAt)) return clue(kind.label, said[0]);
  }
  const opensAsSoftware = SOFTWARE.test(lead.split(AFTER_THE_HEAD, 1)[0] ?? '');
  for (const { label, names, plainNames, phrases } of CONTENT_KINDS) {
    const isConfirmed = !opensAsSoftware && phrases.test(lead);
    const named = (!opensAsSoftware && plainNames?.exec(name)) || ((!isSoftware || isConfirmed) && names.exec(name));
    if (named) return clue(label, named[0]);
  }
  // Software is often tagged "tutorial" or "awesome" to be found, so one topic is not enough.
  const tags = topics.map((topic) => topic.toLowerCase()).filter((topic) => CONTENT_TOPICS.test(topic));
  const isProse = PROSE_LANGUAGES.has(language?.toLowerCase() ?? '');
  return !isSoftware && tags.length >= (isProse ? 1 : 2) ? clue('tagged as content', tags.join(', ')) : null;
}

const clue = (label: string, words: string) => `${label} ("${words.trim()}")`;

/** `PayloadsAllTheThings` and `100-Days_of.Code` as lower-case words. */
function wordsOf(name: string): string {
  return name
    .replace(/(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=\d)(?=[A-Za-z])/g, ' ')
    .replace(/[-_.\s]+/g, ' ')
    .toLowerCase()
    .trim();
}

function leadOf(description: string): string {
  return description
    .slice(0, 4 * LEAD_CHARS)
    .normalize('NFKC')
    .toLowerCase()
    .replace(/https?:\/\/\S+|:[a-z_+\d]+:/g, ' ')
    .replace(/[-_\s]+/g, ' ')
    .replace(/^[^\p{L}\d]+/u, '')
    .slice(0, LEAD_CHARS);
}
