import { number, plural } from '../../runtime/figures.js';
import { call, type Input, type Output } from '../api.js';
import { moment } from '../format.js';
import { Action } from '../parts/action.js';
import { type Column, Empty, Figures, Loaded, Page, Panel, Table } from '../parts/layout.js';
import { Search } from '../parts/search.js';
import { Badge, Meter, type Tone, When } from '../parts/text.js';
import { hrefOf, type Params, whyHref } from '../place.js';
import { useQuery } from '../use-query.js';

type Source = Output<'POST /api/sources/curation'>;

const MOST_LISTED = 200;
const STATUS: Record<Source['status'], [label: string, tone: Tone]> = {
  ACTIVE: ['Active', 'good'],
  FAILING: ['Failing', 'warn'],
  AUDIT_FLAGGED: ['Flagged', 'warn'],
  EXHAUSTED: ['Exhausted', 'bad'],
  PRUNED: ['Pruned', 'bad'],
  KILLED: ['Killed', 'bad'],
  REMOVED: ['Removed', 'plain'],
};

const curate = async ({ source }: Source, action: Input<'POST /api/sources/curation'>['action']) => {
  await call('POST /api/sources/curation', { source, action });
  return `${{ revive: 'Revived', pin: 'Pinned', unpin: 'Unpinned' }[action]} ${source}.`;
};

const scanNow = async ({ source }: Source) => {
  const { isAdmitted, gate, nextAllowedAt } = await call('POST /api/may-scan', { source });
  return isAdmitted
    ? `Scanning ${source}.`
    : `Held back by ${gate}${nextAllowedAt ? ` until ${moment(nextAllowedAt)}` : ''}.`;
};

function noteOn({ status, failure, recommendation, consecutiveZeroCycles, prunedAt }: Source): string | null {
  if (status === 'EXHAUSTED' && prunedAt) return `To be pruned ${moment(prunedAt)}`;
  if (recommendation) return `${plural(consecutiveZeroCycles, 'cycle')} without a hit: a kill is advised`;
  return failure;
}

const COLUMNS: Column<Source>[] = [
  {
    head: 'Source',
    kind: 'main',
    cell: ({ source, scanner, listedBy, isPinned }) => (
      <>
        <a href={whyHref(source)}>{source}</a>
        <small>
          {[scanner ?? 'outside', listedBy === 'map' && 'from the map', isPinned && 'pinned']
            .filter(Boolean)
            .join(' · ')}{' '}
          · <a href={hrefOf('board', { show: 'all', source })}>cards</a>
        </small>
      </>
    ),
  },
  {
    head: 'Status',
    cell: (source) => (
      <>
        <Badge tone={STATUS[source.status][1]}>{STATUS[source.status][0]}</Badge>
        <small>{noteOn(source)}</small>
      </>
    ),
  },
  {
    head: 'Score',
    cell: ({ score, exhaustedSince }) => (
      <span class="gauge">
        {score.toFixed(2)} <Meter share={score} color={exhaustedSince ? 'var(--bad)' : undefined} />
      </span>
    ),
  },
  { head: 'ICP hits', kind: 'number', cell: ({ totalIcpHits }) => number(totalIcpHits) },
  { head: 'Last yield', cell: ({ lastYieldAt }) => (lastYieldAt ? <When time={lastYieldAt} /> : 'None') },
  {
    head: 'Next scan',
    cell: ({ nextScanAt }) =>
      !nextScanAt ? 'None' : Date.parse(nextScanAt) > Date.now() ? <When time={nextScanAt} /> : 'Allowed now',
  },
  {
    head: 'Actions',
    kind: 'tools',
    cell: (source) => (
      <>
        {['EXHAUSTED', 'PRUNED', 'AUDIT_FLAGGED'].includes(source.status) && (
          <Action act={() => curate(source, 'revive')}>Revive</Action>
        )}
        {source.scanner && <Action act={() => scanNow(source)}>Scan</Action>}
        <Action
          title="A pinned source is never auto-killed or pruned"
          act={() => curate(source, source.isPinned ? 'unpin' : 'pin')}
        >
          {source.isPinned ? 'Unpin' : 'Pin'}
        </Action>
      </>
    ),
  },
];

export function SourcesPage({ params: { search = '' } }: { params: Params }) {
  const matches = ({ source, status, nicheTags }: Source) =>
    [source, STATUS[status][0], ...nicheTags].join('\n').toLowerCase().includes(search.trim().toLowerCase());
  return (
    <Page
      title="Sources"
      lead="A source that stops yielding loses its score, and then its scans."
      tools={<Search label="Search by name, status or tag" />}
    >
      <Loaded answer={useQuery('GET /api/sources', {})}>
        {({ sources }) => {
          const found = sources.filter(matches);
          const count = (...statuses: Source['status'][]) =>
            number(sources.filter(({ status }) => statuses.includes(status)).length);
          if (sources.length === 0)
            return (
              <Empty title="No sources yet" command="sluice sources add hacker-news">
                Add a feed, a GitHub repo or search, or Hacker News where the config is. Or let a{' '}
                <a href={hrefOf('map')}>source map</a> choose repos.
              </Empty>
            );
          return (
            <>
              <Figures
                figures={[
                  ['Active', count('ACTIVE')],
                  ['Failing', count('FAILING')],
                  ['Flagged', count('AUDIT_FLAGGED')],
                  ['Exhausted', count('EXHAUSTED', 'PRUNED')],
                ]}
              />
              <Panel
                title={plural(found.length, 'source')}
                aside={found.length > MOST_LISTED && <small>The first {MOST_LISTED}. Search for others.</small>}
              >
                <Table rows={found.slice(0, MOST_LISTED)} columns={COLUMNS} keyOf={({ source }) => source} />
              </Panel>
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}
