/** Names that never choose a page, on any site. */
const TRACKING = new RegExp(
  `^(?:${[
    '(?:utm|mtm|pk|hsa|itm)_\\w*|at_(?:medium|campaign|custom\\d)|wt[._]mc(?:_id)?',
    '(?:fb|g|d|y|ms|tw|tt)clid|[gw]braid|gclsrc|gad_source|srsltid|igshid|igsh|mibextid|li_fat_id',
    '_ga|_gl|_hsenc|_hsmi|__hs\\w+|hsctatracking|mc_[ce]id|mkt_tok|ck_subscriber_id|vero_(?:id|conv)|oly_(?:anon|enc)_id',
    'ref_src|ref_url|__twitter_impression|guccounter|guce_referrer(?:_sig)?|smid|smtyp|cmpid|ncid|ocid|mbid|xtor',
    'sc_(?:channel|campaign)|spm|usp|gh_src|lever-(?:origin|source\\[\\]|source)|_branch_match_id|__cf_chl_\\w+|phpsessid|jsessionid',
  ].join('|')})(?:=|$)`,
  'i',
);
const AMP_SWITCH = /^(?:amp(?:=(?:1|true)?)?|outputtype=amp)$/i;

/** Names that track on one site and choose the page on another: `ref=hackernews`, but `ref=main`. */
const AMBIGUOUS = /^(?:ref(?!=(?:main|master|v?\d))|referr?er|source|via|share|sk|gi)=/i;
const KNOWN_REFERRER = new RegExp(
  `^(?:ref|referr?er|via)=(?:${[
    'hn|hacker-?news|lobsters|reddit|twitter|facebook|linkedin|product-?hunt|newsletter|email|rss|feed',
    '[\\w.-]+\\.(?:com|org|net|io|dev|co)',
  ].join('|')})$|^(?:source|src|from)=(?:rss\\b.*|hn|hacker-?news|newsletter)$`,
  'i',
);

/** Whether a path ends in a headline, such as `/why-we-left-the-cloud`, or in a name and a post's id as on Medium. */
export function endsInHeadline(path: string): boolean {
  return /[a-z]-[a-z]+-[a-z]+-[a-z]|-[\da-f]{11,12}$/i.test(path.slice(path.lastIndexOf('/')));
}

/** Whether a `name=value` tells only how the reader came. A headline alone says which page it is, so more can go. */
export function isTracking(param: string, afterHeadline: boolean): boolean {
  if (afterHeadline && AMBIGUOUS.test(param)) return true;
  return TRACKING.test(param) || AMP_SWITCH.test(param) || KNOWN_REFERRER.test(param);
}
