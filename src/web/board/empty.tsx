import { number } from '../../runtime/figures.js';
import { Empty } from '../parts/layout.js';
import { hrefOf, type Params } from '../place.js';
import { useQuery } from '../use-query.js';
import { queryOf } from './filters.js';

/** Says why there is nothing to see, and what to do about it. */
export function EmptyBoard({ params }: { params: Params }) {
  const everything = { ...params, show: 'all' };
  const { data } = useQuery('GET /api/board', { ...queryOf(everything), limit: 1, sightings: 0 });
  if (!data) return null;
  const isFiltered = Object.values(queryOf(everything)).filter((value) => value !== undefined).length > 1;
  if (data.total > 0)
    return (
      <Empty title={isFiltered || params.show ? 'No such card here' : 'All caught up'}>
        New cards appear as they come.{' '}
        <a href={hrefOf('board', everything)}>See {number(data.total)} that are stale or have another status.</a>
      </Empty>
    );
  if (isFiltered)
    return (
      <Empty title="No card matches">
        Try fewer words, or <a href={hrefOf('board')}>clear the filters</a>.
      </Empty>
    );
  const events = new URL(`api/events${location.search}`, location.href);
  const signal = '{"source":"me","url":"https://example.com/","title":"My first signal"}';
  return (
    <Empty title="No cards yet" command={`curl '${events}' \\\n  -d '${signal}'`}>
      <a href={hrefOf('sources')}>Add a source</a> to scan, run <code>sluice publish FILE</code>, or send a signal:
    </Empty>
  );
}
