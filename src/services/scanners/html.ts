import { Parser } from 'htmlparser2';

const UNREAD = /^(?:script|style)$/;
const INLINE = /^(?:a|abbr|b|code|em|i|mark|s|small|span|strong|sub|sup|u)$/;

/** The words of some HTML, on one line. */
export function textOfHtml(html: string): string {
  let text = '';
  let isUnread = false;
  const atTag = (name: string, isOpening: boolean) => {
    if (UNREAD.test(name)) isUnread = isOpening;
    if (!INLINE.test(name)) text += ' ';
  };
  new Parser({
    onopentagname: (name) => atTag(name, true),
    onclosetag: (name) => atTag(name, false),
    ontext(piece) {
      if (!isUnread) text += piece;
    },
  }).end(html);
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
  }).end(html);
  return links;
}
