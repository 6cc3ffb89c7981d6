import { dollars, number, percent, plural } from '../../runtime/figures.js';
import type { Output } from '../api.js';
import { sentence } from '../format.js';
import { Empty, Figures, Loaded, Page, Panel } from '../parts/layout.js';
import { Meter, When } from '../parts/text.js';
import { hrefOf, type Params, setParams, whyHref } from '../place.js';
import { useQuery } from '../use-query.js';
import { FunnelChart, type Series } from './funnel-chart.js';
import { keyOf } from './verdict.js';

type Timeline = Output<'GET /api/timeline'>;
type Kind = 'signals' | 'sources';

const RANGES = { 1: 'Day', 7: 'Week', 30: 'Month', all: 'All' };
const USUAL_RANGE = '30';
const GATE_COLORS = 10;
const LISTED_VERDICTS = 50;

export function FunnelPage({ params }: { params: Params }) {
  const { since, until, counter } = params;
  const range = since || until ? undefined : (params.days ?? USUAL_RANGE);
  const answer = useQuery('GET /api/timeline', { since, until, days: Number(range) || undefined });
  const dateField = (name: 'since' | 'until', label: string) => (
    <label class="check">
      {label}
      <input
        type="date"
        value={params[name]?.slice(0, 10) ?? ''}
        onChange={({ currentTarget }) => setParams({ [name]: currentTarget.value })}
      />
    </label>
  );
  const tools = (
    <>
      <nav class="segments" aria-label="Span">
        {Object.entries(RANGES).map(([days, label]) => (
          <a key={days} href={hrefOf('funnel', { days, counter })} aria-current={days === range}>
            {label}
          </a>
        ))}
      </nav>
      {dateField('since', 'From')}
      {dateField('until', 'Before')}
    </>
  );
  return (
    <Page title="Funnel" lead="What came in, which gate dropped it, and what reached the board." tools={tools}>
      <Loaded answer={answer}>
        {(timeline) =>
          timeline.steps.length > 0 ? (
            <Funnel {...timeline} params={params} />
          ) : (
            <Empty title="Nothing came in">
              Try <a href={hrefOf('funnel', { days: 'all' })}>all history</a>, or{' '}
              <a href={hrefOf('sources')}>add a source</a>.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}

function seriesOf(kind: Kind, total: Timeline['total']): Series[] {
  const end = kind === 'signals' ? 'queued' : 'admitted';
  const passed: Series = {
    counter: `${kind}.${end}`,
    label: end,
    color: 'var(--passed)',
    countIn: ({ signals, sources }) => (kind === 'signals' ? signals.queued : sources.admitted),
  };
  const dropped = Object.keys(total[kind].dropped).map(
    (gate, index): Series => ({
      counter: `${kind}.dropped.${gate}`,
      label: gate,
      color: `var(--gate-${index % GATE_COLORS})`,
      countIn: (funnel) => funnel[kind].dropped[gate] ?? 0,
    }),
  );
  return total[kind].in > 0 ? [...dropped, passed] : [];
}

function Funnel({ steps, total, params }: Timeline & { params: Params }) {
  const series = { signals: seriesOf('signals', total), sources: seriesOf('sources', total) };
  const all = [...series.signals, ...series.sources];
  const chosen = all.find(({ counter }) => counter === params.counter) ?? all[0];
  const kind = chosen && series.sources.includes(chosen) ? 'sources' : 'signals';
  const { signals, rejected, llm } = total;
  const dropped = Object.values(signals.dropped).reduce((sum, count) => sum + count, 0);
  const gates = (each: Kind, title: string) =>
    series[each].length > 0 && (
      <Panel title={title} aside={<small>{number(total[each].in)} in</small>}>
        <div class="gates">
          {series[each].map((one) => (
            <a
              key={one.counter}
              href={hrefOf('funnel', { ...params, counter: one.counter })}
              aria-current={one === chosen}
            >
              <i style={{ background: one.color }} />
              <span>{one.label}</span>
              <Meter share={one.countIn(total) / total[each].in} color={one.color} />
              <strong>{number(one.countIn(total))}</strong>
              <small>{percent(one.countIn(total) / total[each].in, 1)}</small>
            </a>
          ))}
        </div>
      </Panel>
    );
  return (
    <>
      <Figures
        figures={[
          ['Signals', number(signals.in)],
          ['Dropped', percent(dropped / (signals.in || 1))],
          ['Queued', number(signals.queued)],
          ['Rejected rows', number(rejected)],
          ['LLM spend', llm.usd === 0 && llm.tokens > 0 ? plural(llm.tokens, 'token') : dollars(llm.usd)],
          llm.saved?.usd ? ['Saved, about', dollars(llm.saved.usd)] : ['LLM calls', number(llm.calls)],
        ]}
      />
      <Panel title={kind === 'signals' ? 'Signals over time' : 'Scan requests over time'}>
        <FunnelChart
          steps={steps}
          series={series[kind]}
          hrefOf={({ since, until }) => hrefOf('funnel', { since, until, counter: params.counter })}
        />
      </Panel>
      <div class="columns">
        <div>
          {gates('signals', 'Signal gates')}
          {gates('sources', 'Source gates')}
        </div>
        {chosen && <Latest series={chosen} since={steps[0]?.since} until={steps.at(-1)?.until} />}
      </div>
    </>
  );
}

/** It does not follow changes, so a link stays under the pointer. */
function Latest({ series: { counter, label }, ...span }: { series: Series; since?: string; until?: string }) {
  const answer = useQuery('GET /api/verdicts', { counter, ...span, limit: LISTED_VERDICTS }, false);
  return (
    <Panel
      title={counter.includes('.dropped.') ? `Latest dropped by ${label}` : `Latest ${label}`}
      aside={<small>Pick one to see why</small>}
    >
      <Loaded answer={answer}>
        {({ verdicts }) => (
          <ul class="entries">
            {verdicts.toReversed().map((verdict) => {
              const { kind, subject, source, title, url, reason, at } = verdict;
              return (
                <li key={keyOf(verdict)}>
                  <a href={whyHref((kind === 'source' ? source : (url ?? subject)) ?? '')}>
                    {title ?? url ?? subject ?? source}
                  </a>
                  <small>
                    {source} · <When time={at} isExact />
                    {reason && ` · ${sentence(reason)}`}
                  </small>
                </li>
              );
            })}
          </ul>
        )}
      </Loaded>
    </Panel>
  );
}
