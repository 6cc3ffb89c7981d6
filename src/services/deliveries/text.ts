import type { Item } from '../../delivery/item.js';

/** A zero-width space after each @ that could start a mention, so that a stranger's text notifies nobody. */
export function withoutMentions(text: string): string {
  return text.replace(/(?<![\p{L}\p{N}])@/gu, '@\u200b');
}

/** One line of text as Markdown that shows just that text. */
export function asMarkdown(line: string): string {
  return withoutMentions(line)
    .replace(/[\\`*_[\]<>&~|#$]/g, '\\$&')
    .replace(/^[-+=]/, '\\$&')
    .replace(/^(\d+)([.)])/, '$1\\$2');
}

/** Paragraphs: the linked title, the summary and the facts. */
export function markdownOf({ id, title, url, summary, facts }: Item): string[] {
  const target = url?.replace(/[\s<>\\]/g, encodeURIComponent).replace(/&(?=#?\w+;)/g, '&amp;');
  return [
    target ? `[${asMarkdown(title)}](<${target}>)` : asMarkdown(title),
    ...(summary ? [asMarkdown(summary)] : []),
    `${asMarkdown(facts)} · card \`${id}\``,
  ];
}
