/*
 * The words by which content repos describe themselves. Text is lower-case by now, with hyphens as spaces.
 */

/** Any of these patterns, as whole words where the script has spaces. */
function anyOf(spaced: string[], unspaced: string[] = []): RegExp {
  const whole = String.raw`(?<![a-z\dà-ÿа-я])(?:${spaced.join('|')})(?![a-zà-ÿа-я])`;
  return new RegExp([whole, ...unspaced].join('|'), 'u');
}

/** Up to that many words, within one sentence. */
const gap = (words: number) => `(?:[^ .!]+ ){0,${words}}?`;
const OPENING = '^(?:this (?:repo(?:sitory)? )?(?:is|contains) )?';
const READING =
  'resources|links|papers|articles|books|tutorials|courses|talks|videos|notes|tips|tricks|questions|problems|examples|samples|snippets|recipes|projects|ideas|blogs|materials|prompts|writeups|guides|apis|challenges|exercises|patterns|questions';

/** Nouns that say that a repo is a program. */
export const SOFTWARE = anyOf(
  [
    'library|lib|framework|tool|toolkit|toolbox|toolchain|utility|cli|command line|sdk|engine|server|client|daemon|proxy',
    'platform|app|application|software|program|plugin|extension|addon|package|module|component|wrapper|bindings?|driver',
    'generator|builder|creator|maker|editor|viewer|reader|player|manager|tracker|downloader|converter|parser|compiler',
    'loader|scanner|fuzzer|crawler|scraper|bot|linter|checker|runner|operator|dashboard|theme|service|system|database|runtime',
    'self hosted|alternative|middleware|gateway|assistant|agent|script|interface|ui|cms|lms|solution',
    'create|generate|generates|convert|download|manage|automatically|automated?|organi[sz]e|render|turn|sync|export|scan|^find',
    'herramienta|biblioteca|ferramenta|outil|bibliothèque|werkzeug|библиотека|инструмент|приложение',
  ],
  [
    '工具|框架|平台|系统|插件|客户端|引擎|软件|脚本|助手|生成器|编辑器|阅读器|播放器|下载器|组件|小程序|爬虫|ツール|ライブラリ|アプリ|도구|라이브러리',
  ],
);

interface ContentKind {
  label: string;
  /** In a repo's name. They give way to a description that calls it software. */
  names: RegExp;
  /** Surer names. They give way only to a description that opens by calling it software. */
  plainNames?: RegExp;
  /** In its description. */
  phrases: RegExp;
}

export const CONTENT_KINDS: ContentKind[] = [
  {
    label: 'a list',
    names: anyOf([
      'resources$',
      'reading list',
      'paper ?list',
      'papers$',
      'literature$',
      'talks$',
      'weekly$',
      'bookmarks$',
      '^public apis?',
      '^free for',
      '^(?:best|list) of',
    ]),
    plainNames: anyOf(['^awesome(?= )']),
    phrases: anyOf(
      [
        `(?:curated|awesome|collaborative|collective|ranked|opinionated|categori[sz]ed) ${gap(2)}lists?`,
        `${OPENING}(?:(?:an?|the|my) ${gap(2)}|(?:\\w+(?:ed|ive|ful|al|ete) )?)lists? of`,
        `${OPENING}(?:an? |the |my )?${gap(3)}(?:collection|compilation|catalog(?:ue)?) of ${gap(5)}(?:${READING}|lists|(?:cool|useful|free) tools)`,
        `${OPENING}(?:an? )?curated`,
        '^everything (?:about|you need)|(?:learning|free|useful|awesome|study|tech|education(?:al)?) resources?|resources (?:for|to) (?:learn\\w*|beginners)',
        'reading list|paper list|must read|papers (?:on|about|from)',
        'lista (?:de|com|curada)|liste (?:de|des|von)|recopilación|список|подборка',
      ],
      [
        '资源(?:大全|汇总|列表|整理|合集)|资料|汇总|大全|(?<!脚本|工具)合集|合辑|清单|周刊|月刊|排行榜|书单|まとめ|リンク集|모음',
      ],
    ),
  },
  {
    label: 'a tutorial or course',
    names: anyOf([
      'tutorials?|courses?|lessons?|lectures?|workshops?|bootcamp|curriculum|homeworks?|assignments?|exercises|katas|koans',
      '^learn(?= )|^learning(?= (?!to ))|for beginners|by examples?|the hard way|zero to (?:hero|mastery)',
      '\\d\\d+ days|\\d+ seconds of|^hands ?on|^how to|in action|^(?:build|write) your own|curso|kurs',
    ]),
    plainNames: anyOf(['tutorials?$|for beginners|\\d+ days of']),
    phrases: anyOf(
      [
        '(?<!(?:with|and|includes?|including|see|the|video|&|,) )tutorials?|(?<!of )courses?|curriculum|bootcamp|syllabus',
        'lectures?|\\d+ lessons|homeworks?|(?:programming|course|lab|my) assignments?|exercises|workshops?(?! (?:at|on|20))|coursera|udemy|udacity',
        '^(?:let.s )?learn(?! more)|learn how to|learning (?:path|notes|materials?)|(?:for|to) learn(?:ing)? (?:about|how)|self study|study (?:plan|notes)',
        '(?:projects|examples|introduction|guide) for beginners|\\d+ days? (?:of|challenge)|step by step guide|^(?:an? )?(?:\\w+ )?introduction to|^how to (?:build|write|make)|(?:video|this) tutorial|corresponding video',
        'cursos?|tutoriales|tutoriel|cours|aulas|ejercicios|exercícios|aprende[r]?|apuntes|kurs|курс[а-я]*|уроки|учебник',
      ],
      [
        '教程|教學|课程|課程|入门(?!级)|入門|学习(?:笔记|路线|之路|指南|记录)|从零|从0|手把手|自学|实战(?:》|课|项目|教)|讲义|源码(?:分析|解析|剖析|解读|阅读)|チュートリアル|강의|튜토리얼|강좌',
      ],
    ),
  },
  {
    label: 'a book, guide or notes',
    names: anyOf([
      'cheat ?sheets?|road ?maps?|handbook|cookbook|primer|guides?|guidelines|style ?guide|best practices|checklists?',
      'books$|book$|notes$|tips|(?:design|concurrency|react) patterns?|clean code|the art of|you dont (?:know|need)|should know',
    ]),
    plainNames: anyOf(['cheat ?sheets?$|best practices$|(?:developer|engineer) roadmap']),
    phrases: anyOf(
      [
        'cheat ?sheets?|road ?maps? (?:to|for)|(?:developer|learning|engineer) road ?maps?|handbook|cookbook|text ?book|style ?guide',
        `${OPENING}(?:an? |the |my )?${gap(4)}(?<!(?:user|with|and|the user) )(?:guides?|guidelines|checklist|best practices|tips)(?= (?:to|for|on|and|about|of|that|in|list)|[.,:]|$)`,
        `(?:code|notebooks?|examples?|materials?|repository|samples?|files) ${gap(3)}(?:for|of|from|accompanying|accompanies) ${gap(8)}book`,
        '(?:free|open source|online|interactive|the|this) (?:\\w+ ){0,2}book|^an? (?:\\w+ )?e ?book(?! (?:reader|manage))|isbn|manning|book (?:on|about|series)|free (?:\\w+ )?e?books|\\w+ edition, (?:by|published)|published by packt|o.reilly',
        '(?:my|personal|reading|class|course|learning) notes|^notes (?:on|for|from|about|and)|(?:should|need to) know|chinese translation',
        'guía|guia|libros?|livros?|livre|leitfaden|шпаргалк[аи]|руководство|книг[аи]|конспект[а-я]*',
      ],
      [
        '笔记(?!本|软件|应用)|筆記|指南|手册|教材|电子书|书籍|一书|图书(?!馆|管理)|^[^《》]{1,20}》|小抄|速查|知识(?:点|体系|总结)|总结(?!报告)|路线图|中文(?:翻译|文档|译)|最佳实践|攻略|教科書|가이드|정리',
      ],
    ),
  },
  {
    label: 'interview or puzzle practice',
    names: anyOf([
      'interviews?|leet ?code|hacker ?rank|advent of code(?: \\d+)?$|system design|questions$|internships|^algorithms?$|data structures?',
    ]),
    plainNames: anyOf(['interview (?:questions|university|handbook|prep\\w*|guide)']),
    phrases: anyOf(
      [
        'interview (?:questions?|prep\\w*|guide|problems|answers)|(?:coding|technical|tech|design|job) interviews?|questions (?:and|&) answers',
        `solutions? (?:to|for|of) ${gap(3)}(?:leetcode|problems|exercises|challenges)|leetcode ${gap(2)}(?:solutions?|problems|questions)`,
        'all algorithms|algorithms implemented in|algorithms (?:and|&) data structures|data structures (?:and|&) algorithms|(?:coding|programming) challenges|entrevistas?|собеседовани[а-я]+',
      ],
      ['面试|面試|面经|题解|刷题|题库|剑指|考研|八股|(?<!高)校招|면접'],
    ),
  },
  {
    label: 'examples',
    names: anyOf(['examples?$|samples?$|(?:mini|beginner|web) ?projects|(?:app|project) ideas']),
    plainNames: anyOf(['examples$|samples$']),
    phrases: anyOf(
      [
        `${OPENING}(?:an? set of )?${gap(2)}(?<!(?:with|and|by|from|adversarial) )(?:examples|code samples|sample code|example code|code snippets)`,
        '^(?:an? )?(?:example|sample) (?:programs?|projects?|apps?|applications?|of)|^mini projects|collection of demos',
        '\\d+\\+? (?:\\w+ )?(?:projects|examples|exercises)|ejemplos?|exemplos|примеры',
      ],
      ['示例代码|代码示例|配套代码|案例|예제'],
    ),
  },
  {
    label: 'a payload or word list',
    names: anyOf(['payloads|payload lists?|dorks|word ?lists?|sec ?lists|fuzz ?(?:db|dicts?)|write ?ups?|pocs']),
    plainNames: anyOf(['[a-z]* ?all ?the ?things']),
    phrases: anyOf(
      [
        `(?:list|collection)s? of ${gap(4)}(?:payloads|dorks|wordlists|passwords|pocs)`,
        'payloads? lists?|dorks? lists?|^(?:\\w+ )?(?:google|github|shodan) dorks|^(?:\\w+ ){0,2}wordlists|write ?ups',
      ],
      ['字典(?:库|合集|收集)|漏洞(?:库|文库|复现)'],
    ),
  },
  {
    label: 'prompts or skills',
    names: anyOf(['(?<= )skills$|^skills$|prompts$|system prompts|cursor ?rules']),
    plainNames: anyOf(['(?<= )skills$']),
    phrases: anyOf(
      [
        `(?:collection|set|library) of ${gap(4)}(?:skills|prompts|subagents)`,
        '^(?:\\w+ ){0,2}(?:agent|claude|claude code) skills|(?:leaked|extracted) system prompts',
      ],
      ['提示词(?:库|大全|合集)'],
    ),
  },
];

export const CONTENT_TOPICS =
  /^(?:awesome(?:-.+)?|lists?|curated-list|resources|(?:.+-)?(?:tutorials?|cheat-?sheets?|roadmaps?|resources|notes|exercises)|books?|e-?books?|courses?|curriculum|interview(?:-.+)?|coding-interviews?|leetcode(?:-solutions)?|study(?:-.+)?|learn-to-code|guide|handbook|wordlists?|payloads?|dorks|writeups?)$/;
