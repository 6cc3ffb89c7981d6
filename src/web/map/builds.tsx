import type { BUILD_STEPS } from '../../events/build.js';
import { dollars, number, plural } from '../../runtime/figures.js';
import { call, type Output } from '../api.js';
import { sentence } from '../format.js';
import { Action } from '../parts/action.js';
import { type Column, Panel, Table } from '../parts/layout.js';
import { Badge, Meter, type Tone, When } from '../parts/text.js';
import { hrefOf } from '../place.js';

export type Build = Output<'GET /api/map/builds/{id}'>;

const STEPS: typeof BUILD_STEPS = ['plan', 'retrieve', 'prefilter', 'probe', 'rank', 'gate'];
const TONES: Record<Build['status'], Tone> = {
  running: 'warn',
  done: 'good',
  failed: 'bad',
  cancelled: 'plain',
  skipped: 'plain',
};

const spendOf = ({ cost }: Build) =>
  cost.llmUsd === 0 && cost.llmTokens > 0 ? plural(cost.llmTokens, 'token') : dollars(cost.llmUsd);

export function Progress({ build }: { build: Build }) {
  const { id, step, done, total } = build;
  const reached = STEPS.indexOf(step);
  const cancel = async () => `The build is ${(await call('POST /api/map/builds/{id}/cancel', { id })).status}.`;
  const aside = (
    <span class="tools">
      <small>{spendOf(build)} so far</small>
      <Action act={cancel}>Cancel the build</Action>
    </span>
  );
  return (
    <Panel title="Building…" aside={aside}>
      <ol class="steps">
        {STEPS.map((each, index) => (
          <li key={each} aria-current={index === reached && 'step'}>
            <Meter share={index < reached ? 1 : index === reached ? Math.max(0.08, done / (total || 1)) : 0} />
            {sentence(each)} {index === reached && total > 0 && <small>{`${number(done)} of ${number(total)}`}</small>}
          </li>
        ))}
      </ol>
    </Panel>
  );
}

const COLUMNS: Column<Build>[] = [
  {
    head: 'Build',
    kind: 'main',
    cell: ({ id, status, brief }) => (
      <>
        {status === 'done' ? <a href={hrefOf('map', { build: id })}>{id}</a> : id}
        <small>{[brief.isTrial && 'trial', brief.probe, brief.rankModels?.model].filter(Boolean).join(' · ')}</small>
      </>
    ),
  },
  {
    head: 'Status',
    cell: ({ status, reason }) => (
      <>
        <Badge tone={TONES[status]}>{sentence(status)}</Badge>
        <small>{reason}</small>
      </>
    ),
  },
  { head: 'Sources', kind: 'number', cell: ({ scores }) => scores && number(scores.sources) },
  { head: 'LLM spend', kind: 'number', cell: spendOf },
  { head: 'Asked for', cell: ({ requestedAt }) => <When time={requestedAt} /> },
];

export function BuildList({ builds }: { builds: Build[] }) {
  return (
    <Panel title="Builds">
      <Table rows={builds} columns={COLUMNS} keyOf={({ id }) => id} />
    </Panel>
  );
}

/** A build never removes a source by itself, and a trial changes none. */
export function Unapplied({ build, active }: { build: Build; active: string[] }) {
  const adds = build.brief.isTrial ? build.adds.filter((source) => !active.includes(source)) : [];
  const removes = build.removes.filter((source) => active.includes(source));
  if (adds.length + removes.length === 0) return null;
  const apply = async () => {
    const { isApplied, added, removed } = await call('POST /api/map/builds/{id}/apply', { id: build.id });
    return isApplied ? `Added ${number(added.length)}, and removed ${number(removed.length)}.` : NOT_YET;
  };
  return (
    <div class="notice warn offer">
      <div>
        {adds.length > 0 && <p>This build would add {adds.join(', ')}.</p>}
        {removes.length > 0 && <p>This build would remove {removes.join(', ')}.</p>}
      </div>
      <Action act={apply}>Apply it</Action>
    </div>
  );
}

export const NOT_YET = 'It takes effect as soon as the map stage gets to it.';
