import { type Command, InvalidArgumentError } from 'commander';
import type { BoardQuery } from '../../app/board.js';
import type { BoardCard } from '../../app/shown.js';
import type { Sluice } from '../../app/sluice.js';
import { CARD_STATUSES, type CardStatus } from '../../events/card.js';
import { csvLine } from '../../files/csv-out.js';
import { number, plural } from '../../runtime/figures.js';
import { examples } from '../help.js';
import { withSluice } from '../open.js';
import { fraction, list, wholeNumber } from '../options.js';
import { printJson, safe, say } from '../output.js';
import { type Column, printTable } from '../table.js';

interface BoardFlags extends Omit<BoardQuery, 'statuses' | 'isAnalysed'> {
  status?: CardStatus[];
  unanalysed?: boolean;
  csv?: boolean;
}

const CSV_FIELDS: Record<string, (card: BoardCard) => string | number | null> = {
  id: ({ id }) => id,
  subject: ({ subject }) => subject,
  status: ({ status }) => status,
  title: ({ title }) => title,
  url: ({ url }) => url,
  source: ({ source }) => source,
  at: ({ at }) => at,
  lastSeenAt: ({ lastSeenAt }) => lastSeenAt,
  sightings: ({ sightingCount }) => sightingCount,
  icpScore: ({ analysis }) => analysis?.icpScore ?? null,
  brief: ({ analysis }) => analysis?.brief ?? null,
};

export function addBoard(program: Command): void {
  program
    .command('board')
    .description('show the best pending cards')
    .option('--all', 'every card, stale and decided ones too')
    .option('--limit <count>', 'how many (default: 25, or all with --all)', wholeNumber(1))
    .option('--status <list>', `only these: ${CARD_STATUSES.join(', ')}`, statuses)
    .option('--search <words>', 'only cards with all these words')
    .option('--source <name>', 'only cards that this source has sighted')
    .option('--tag <tag>', 'only cards with this tech stack tag')
    .option('--min-score <score>', 'only cards with at least this ICP score', fraction)
    .option('--unanalysed', 'only cards with no analysis')
    .option('--csv', 'print CSV, for a spreadsheet')
    .addHelpText(
      'after',
      examples('board', 'board --source hacker-news --search "rust compiler"', 'board --all --json > cards.jsonl'),
    )
    .action(({ status, unanalysed, csv, ...flags }: BoardFlags, command: Command) =>
      withSluice(command, async (sluice, isJson) => {
        const query = { ...flags, statuses: status, isAnalysed: unanalysed ? false : undefined };
        if (csv) await printCsv(sluice, query);
        else if (isJson) for await (const { cards } of sluice.streamBoard(query)) await printJson(cards);
        else await printBoard(sluice, query);
      }),
    );
}

async function printCsv(sluice: Sluice, query: BoardQuery): Promise<void> {
  process.stdout.write(csvLine(Object.keys(CSV_FIELDS)));
  for await (const { cards } of sluice.streamBoard(query)) {
    process.stdout.write(cards.map(csvRowOf).join(''));
  }
}

/** Standard output may be a terminal. */
function csvRowOf(card: BoardCard): string {
  const cells = Object.values(CSV_FIELDS).map((cell) => cell(card));
  return csvLine(cells.map((cell) => (typeof cell === 'string' ? safe(cell) : cell)));
}

async function printBoard(sluice: Sluice, query: BoardQuery): Promise<void> {
  let shown = 0;
  let matching = 0;
  for await (const { total, cards } of sluice.streamBoard(query)) {
    await printTable(cards, columnsFor(cards, query), { hasHead: shown === 0 });
    shown += cards.length;
    matching = total;
  }
  if (shown === 0) say(await whyEmpty(sluice, query));
  else
    say(
      '',
      shown < matching ? `The best ${number(shown)} of ${plural(matching, 'card')}.` : `${plural(shown, 'card')}.`,
    );
}

function columnsFor(cards: BoardCard[], { all, statuses }: BoardQuery): Column<BoardCard>[] {
  const status: Column<BoardCard> = {
    head: 'status',
    cell: ({ status, isStale }) => (status === 'pending' && isStale ? 'stale' : status),
  };
  const score: Column<BoardCard> = {
    head: 'score',
    cell: ({ analysis }) => analysis?.icpScore?.toFixed(2) ?? '-',
    isRight: true,
  };
  return [
    { head: 'id', cell: ({ id }) => id },
    ...(all || statuses ? [status] : []),
    ...(cards.some(({ analysis }) => analysis) ? [score] : []),
    { head: 'sources', cell: ({ sources }) => sources.length, isRight: true },
    { head: 'last seen', cell: ({ lastSeenAt }) => lastSeenAt.slice(0, 10), isExpendable: true },
    { head: 'title', cell: titleOf, isFlexible: true },
    { head: 'link', cell: ({ url, repo }) => url ?? repo, mayGoBelow: true },
  ];
}

function titleOf({ title, decisions, status, looksLikeKilled }: BoardCard): string {
  const past = status === 'pending' && decisions.at(-1);
  const clues = status === 'pending' ? [...new Set(looksLikeKilled.flatMap(({ shared }) => shared))] : [];
  const notes = [past && `[reopened after ${past.decision}]`, clues.length > 0 && `[like killed: ${clues.join(', ')}]`];
  return [...notes, title].filter(Boolean).join(' ');
}

async function whyEmpty(sluice: Sluice, { all }: BoardQuery): Promise<string> {
  const orgs = await sluice.orgs();
  if (orgs.includes(sluice.org))
    return all ? 'No card matches.' : 'No card matches. --all takes in stale and decided cards.';
  if (orgs.length === 0) return 'No cards yet. Give Sluice some signals: sluice run FILE';
  return `The org ${sluice.org} has no cards. Name another with --org: ${orgs.slice(0, 10).join(', ')}`;
}

function statuses(text: string, earlier?: CardStatus[]): CardStatus[] {
  const names = list(text.toLowerCase(), earlier);
  if (names.every((name): name is CardStatus => CARD_STATUSES.includes(name as CardStatus))) return names;
  throw new InvalidArgumentError(`The statuses are ${CARD_STATUSES.join(', ')}.`);
}
