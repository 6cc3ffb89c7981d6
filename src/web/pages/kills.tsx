import { number } from '../../runtime/figures.js';
import { call, type Output } from '../api.js';
import { Action } from '../parts/action.js';
import { type Column, Empty, Figures, Loaded, Page, Panel, Table } from '../parts/layout.js';
import { Search } from '../parts/search.js';
import { Badge, Tags, When } from '../parts/text.js';
import { hrefOf, type Params, setParams, whyHref } from '../place.js';
import { useQuery } from '../use-query.js';

type Report = Output<'GET /api/kills'>;

const MOST_LISTED = 200;

const undoLatest = async (subject: string) => {
  const { refusal, undone, blockedUntil } = await call('POST /api/decisions', { subject, decision: 'UNDO' });
  if (refusal) throw new Error(`not undone: ${refusal}`);
  return `Undid the ${undone ?? 'latest decision'} of ${subject}.${blockedUntil ? ' An earlier KILL still blocks it.' : ''}`;
};

const KILLS: Column<Report['kills'][number]>[] = [
  {
    head: 'Subject',
    kind: 'main',
    cell: ({ subject, title }) => (
      <>
        <a href={whyHref(subject)}>{title ?? subject}</a>
        {title && <small>{subject}</small>}
      </>
    ),
  },
  { head: 'Reason', cell: ({ reason }) => reason },
  {
    head: 'Tags',
    cell: ({ techStackTags }) => <Tags tags={techStackTags} hrefOf={(search) => hrefOf('kills', { search })} />,
  },
  { head: 'Killed', cell: ({ killedAt }) => <When time={killedAt} /> },
  {
    head: 'Block ends',
    cell: ({ until, isActive }) =>
      until === null ? <Badge tone="bad">Never</Badge> : isActive ? <When time={until} /> : <Badge>Ended</Badge>,
  },
  {
    head: 'Actions',
    kind: 'tools',
    cell: ({ subject }) => <Action act={() => undoLatest(subject)}>Undo</Action>,
  },
];

const AUTO_KILLS: Column<Report['autoKills'][number]>[] = [
  { head: 'Source', kind: 'main', cell: ({ sourceId }) => <a href={whyHref(sourceId)}>{sourceId}</a> },
  { head: 'Score', kind: 'number', cell: ({ lastScore }) => lastScore.toFixed(2) },
  { head: 'Threshold', kind: 'number', cell: ({ threshold }) => threshold.toFixed(2) },
  { head: 'When', cell: ({ killedAt }) => <When time={killedAt} isExact /> },
];

export function KillsPage({ params: { all, search } }: { params: Params }) {
  const answer = useQuery('GET /api/kills', { all: Boolean(all), search, limit: MOST_LISTED });
  const tools = (
    <>
      <Search label="Search kills" />
      <label class="check">
        <input type="checkbox" checked={Boolean(all)} onChange={() => setParams({ all: all ? '' : '1' })} /> Expired too
      </label>
    </>
  );
  const cut = (rows: unknown[]) =>
    rows.length === MOST_LISTED && <small>The newest {MOST_LISTED}. Search for others.</small>;
  return (
    <Page title="Kills" lead="Nothing about these reaches the board while their blocks last." tools={tools}>
      <Loaded answer={answer}>
        {({ kills, autoKills, counts }) => (
          <>
            <Figures
              figures={[
                ['Active', number(counts.active)],
                ['Forever', number(counts.forever)],
                ['Expired', number(counts.expired)],
                ['Scans auto-killed', number(counts.autoKills)],
              ]}
            />
            {kills.length > 0 ? (
              <Panel title="Kill list" aside={cut(kills)}>
                <Table rows={kills} columns={KILLS} keyOf={({ subject }) => subject} />
              </Panel>
            ) : search ? (
              <Empty title="No kill matches">Try other words, or take in the expired ones.</Empty>
            ) : (
              <Empty title="Nothing is blocked" command='sluice decide owner/repo KILL --reason "not our market"'>
                Kill a card on the <a href={hrefOf('board')}>board</a>, or block something before it ever has one:
              </Empty>
            )}
            {autoKills.length > 0 && (
              <Panel title="Scans dropped for an exhausted source" aside={cut(autoKills)}>
                <Table rows={autoKills} columns={AUTO_KILLS} keyOf={({ sourceId, killedAt }) => sourceId + killedAt} />
              </Panel>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}
