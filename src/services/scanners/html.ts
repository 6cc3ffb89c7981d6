import { Parser, Tokenizer } from 'htmlparser2';

const UNREAD = /^(?:script|style)$/;
const INLINE = /^(?:a|abbr|b|code|em|i|mark|s|small|span|strong|sub|sup|u)$/;

/** A page announces its feeds near its start. */
const HEAD_CHARS = 256 * 1024;

const ignore = () => {};
const IGNORED = {
  onattribdata: ignore,
  onattribentity: ignore,
  onattribend: ignore,
  onattribname: ignore,
  oncdata: ignore,
  oncomment: ignore,
  ondeclaration: ignore,
  onend: ignore,
  onopentagend: ignore,
  onprocessinginstruction: ignore,
  onselfclosingtag: ignore,
};

/** The words of some HTML, on one line. It takes only tokens, since parsing costs the square of the nesting. */
export function textOfHtml(html: string): string {
  let text = '';
  let isUnread = false;
  const atTag = (isOpening: boolean) => (start: number, end: number) => {
    const name = html.slice(start, end).toLowerCase();
    if (UNREAD.test(name)) isUnread = isOpening;
    if (!INLINE.test(name)) text += ' ';
  };
  const add = (piece: string) => {
    if (!isUnread) text += piece;
  };
  const tokenizer = new Tokenizer(
    {},
    {
      ...IGNORED,
      onopentagname: atTag(true),
      onclosetag: atTag(false),
      ontext: (start, end) => add(html.slice(start, end)),
      ontextentity: (codePoint) => add(String.fromCodePoint(codePoint)),
    },
  );
  tokenizer.write(html);
  tokenizer.end();
  return text.replace(/\s+/g, ' ').trim();
}

/** The feeds that a page announces, as it spells their addresses. */
export function feedLinksOf(html: string): string[] {
  const links: string[] = [];
  new Parser({
    onopentag(name, { rel = '', type = '', href }) {
      if (name === 'link' && href && /\balternate\b/i.test(rel) && /(?:rss|atom)\+xml|feed\+json/i.test(type))
        links.push(href);
    },
  }).end(html.slice(0, HEAD_CHARS));
  return links;
}
