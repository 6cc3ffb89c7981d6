import { number, percent } from '../../runtime/figures.js';
import { call, type Output } from '../api.js';
import { sentence } from '../format.js';
import { Action } from '../parts/action.js';
import { type Column, Table } from '../parts/layout.js';
import { Badge, Outlink } from '../parts/text.js';
import { NOT_YET } from './builds.js';

export type Candidate = Output<'GET /api/map'>['candidates'][number];

const review = async ({ repo, build }: Candidate, decision: 'accept' | 'reject') => {
  const { isApplied } = await call('POST /api/map/reviews', { repos: [repo], decision, build });
  return isApplied ? `${decision === 'accept' ? 'Accepted' : 'Rejected'} ${repo}.` : NOT_YET;
};

const COLUMNS: Column<Candidate>[] = [
  {
    head: 'Repo',
    kind: 'main',
    cell: ({ repo, category, description, decision, isActive }) => (
      <>
        <Outlink url={`https://github.com/${repo}`}>{repo}</Outlink>{' '}
        {category && <Badge>{category.replace('_', ' ')}</Badge>}{' '}
        {isActive !== (decision === 'activated') && (
          <Badge tone="warn">{isActive ? 'on the map now' : 'not on the map now'}</Badge>
        )}
        <small>{description}</small>
      </>
    ),
  },
  {
    head: 'Grounds',
    cell: ({ decision, reason, ranking }) => (
      <>
        {(decision !== 'activated' || !ranking?.evidenceText) && <p>{sentence(reason)}</p>}
        {ranking?.evidenceText && (
          <small>
            <Outlink url={ranking.evidenceUrl}>{ranking.evidenceText}</Outlink>
          </small>
        )}
      </>
    ),
  },
  {
    head: 'People',
    kind: 'number',
    cell: ({ probe }) => probe && `${probe.isLowerBound ? '≥ ' : ''}${number(probe.people)}`,
  },
  { head: 'Contribute', kind: 'number', cell: ({ probe }) => probe && percent(probe.contributorRatio, 1) },
  { head: 'Audience fit', kind: 'number', cell: ({ ranking }) => ranking && percent(ranking.audienceFit) },
  {
    head: 'Actions',
    kind: 'tools',
    cell: (candidate) => (
      <>
        {candidate.decision !== 'activated' && <Action act={() => review(candidate, 'accept')}>Accept</Action>}
        {candidate.decision !== 'rejected' && (
          <Action isDanger act={() => review(candidate, 'reject')}>
            Reject
          </Action>
        )}
      </>
    ),
  },
];

export function Candidates({ rows }: { rows: Candidate[] }) {
  return (
    <div class="candidates">
      <Table rows={rows} columns={COLUMNS} keyOf={({ source }) => source} />
    </div>
  );
}
