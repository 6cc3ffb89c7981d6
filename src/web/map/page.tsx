import { useState } from 'preact/hooks';
import { number } from '../../runtime/figures.js';
import type { Output } from '../api.js';
import { sentence } from '../format.js';
import { Empty, Loaded, Page, Panel, Problem } from '../parts/layout.js';
import { Search } from '../parts/search.js';
import { When } from '../parts/text.js';
import { hrefOf, type Params } from '../place.js';
import { useQuery } from '../use-query.js';
import { BuildDialog } from './build-dialog.js';
import { BuildList, Progress, Unapplied } from './builds.js';
import { Candidates } from './candidates.js';

type SourceMap = Output<'GET /api/map'>;

const TABS = { activated: 'By niche', review: 'To review', rejected: 'Rejected' };
const MOST_LISTED = 200;

export function MapPage({ params }: { params: Params }) {
  const [isAsking, setAsking] = useState(false);
  const { builds = [] } = useQuery('GET /api/map/builds', {}).data ?? {};
  const running = builds.find(({ status }) => status === 'running');
  const [newest] = builds;
  const tools = (
    <>
      <Search label="Search candidates" />
      <button type="button" class="solid" disabled={running !== undefined} onClick={() => setAsking(true)}>
        New build
      </button>
    </>
  );
  return (
    <Page title="Source map" lead="The repos worth watching, chosen by who is active there." tools={tools}>
      {running && <Progress build={running} />}
      {newest?.status === 'failed' && <Problem error={`the latest build failed: ${newest.reason}`} />}
      <Shown key={params.show} params={params} isBuilding={running !== undefined} />
      {newest && <BuildList builds={builds} />}
      {isAsking && <BuildDialog onClose={() => setAsking(false)} />}
    </Page>
  );
}

function Shown({ params, isBuilding }: { params: Params; isBuilding: boolean }) {
  const { show, build: id, search } = params;
  const decision = show === 'review' || show === 'rejected' ? show : 'activated';
  return (
    <Loaded answer={useQuery('GET /api/map', { build: id, decision, search, limit: MOST_LISTED })}>
      {({ build, counts, active, candidates, views }) =>
        build ? (
          <>
            <div class="page-head">
              <nav class="segments" aria-label="Candidates">
                {Object.entries(TABS).map(([each, label]) => (
                  <a key={each} href={hrefOf('map', { ...params, show: each })} aria-current={each === decision}>
                    {label} <strong>{number(counts[each] ?? 0)}</strong>
                  </a>
                ))}
              </nav>
              <small>
                Build {build.id}, <When time={build.requestedAt} />
              </small>
            </div>
            {build.notes.map((note) => (
              <p key={note} class="notice warn">
                {sentence(note)}
              </p>
            ))}
            <Unapplied build={build} active={active} />
            {candidates.length === 0 ? (
              <Empty title={search ? 'No candidate here matches' : 'None here'}>
                The other lists have the rest, each with its reason.
              </Empty>
            ) : decision === 'activated' ? (
              <ByNiche candidates={candidates} views={views} />
            ) : (
              <Panel
                title={TABS[decision]}
                aside={candidates.length === MOST_LISTED && <small>The best {MOST_LISTED}. Search for others.</small>}
              >
                <Candidates rows={candidates} />
              </Panel>
            )}
          </>
        ) : (
          !isBuilding && (
            <Empty title="No map yet">
              Start a new build from a description of your product. You see its cost first.
            </Empty>
          )
        )
      }
    </Loaded>
  );
}

function ByNiche({ candidates, views }: Pick<SourceMap, 'candidates' | 'views'>) {
  const groups = views.map((view) => ({
    ...view,
    rows: candidates.filter(({ source }) => view.repos.includes(source)),
  }));
  return (
    <>
      {groups.map(
        ({ slug, description, rows }) =>
          rows.length > 0 && (
            <Panel key={slug} title={slug} aside={<small>{description}</small>}>
              <Candidates rows={rows} />
            </Panel>
          ),
      )}
    </>
  );
}
