import { useRef, useState } from 'preact/hooks';
import { plural } from '../../runtime/figures.js';
import { call, type Output } from '../api.js';
import { Score, Status } from '../board/marks.js';
import { sentence } from '../format.js';
import { useKeys } from '../keys.js';
import { Action } from '../parts/action.js';
import { textOf } from '../parts/dialog.js';
import { Empty, Loaded, Page, Panel } from '../parts/layout.js';
import { Outlink, Until, When } from '../parts/text.js';
import { hrefOf, type Params, whyHref } from '../place.js';
import { useQuery } from '../use-query.js';
import { Cause, keyOf, Outcome, type Verdict } from './verdict.js';

const FIRST_VERDICTS = 100;
const MOST_VERDICTS = 1000;

export function WhyPage({ params: { name } }: { params: Params }) {
  const input = useRef<HTMLInputElement>(null);
  useKeys({ '/': () => input.current?.select() });
  const form = (
    <form
      class="tools"
      onSubmit={(event) => {
        event.preventDefault();
        location.assign(whyHref(textOf(new FormData(event.currentTarget), 'name')));
      }}
    >
      <input
        ref={input}
        key={name}
        name="name"
        class="search"
        aria-label="What to explain"
        placeholder="URL, owner/repo, card id or source"
        defaultValue={name}
        required
      />
      <button type="submit" class="solid">
        Explain
      </button>
    </form>
  );
  return (
    <Page title="Why" lead="All that happened to something, and what blocked it until when." tools={form}>
      {name ? (
        <Explanation key={name} name={name} />
      ) : (
        <Empty title="Missing something?">
          Paste its link above to see where it went, or start from a gate in the <a href={hrefOf('funnel')}>funnel</a>.
        </Empty>
      )}
    </Page>
  );
}

function Explanation({ name }: { name: string }) {
  const [limit, setLimit] = useState(FIRST_VERDICTS);
  return (
    <Loaded answer={useQuery('GET /api/why', { name, limit, sightings: 0 })}>
      {(found) =>
        found.card || found.kill || found.verdicts.length > 0 ? (
          <>
            <Standing {...found} />
            <Panel title="History, latest first">
              <ol class="history">
                {found.verdicts.toReversed().map((verdict) => (
                  <Step key={keyOf(verdict)} verdict={verdict} cardSubject={found.card?.subject} />
                ))}
              </ol>
              {found.hasMore && (
                <p class="more">
                  {limit < MOST_VERDICTS ? (
                    <button type="button" onClick={() => setLimit(MOST_VERDICTS)}>
                      Show earlier ones
                    </button>
                  ) : (
                    'For earlier ones, run sluice why with --limit.'
                  )}
                </p>
              )}
            </Panel>
          </>
        ) : (
          <Empty title="Never seen" command="sluice export dead-letters">
            Nothing about “{name}” has been processed in this org. If you sent it, it may have been rejected:
          </Empty>
        )
      }
    </Loaded>
  );
}

function Standing({ subject, card, kill }: Output<'GET /api/why'>) {
  return (
    <>
      {kill && (
        <p class="notice bad">
          Blocked <Until time={kill.until} /> by the KILL of <strong>{kill.subject}</strong>
          {kill.reason && `: ${kill.reason}`}
        </p>
      )}
      {card && (
        <div class="panel detail-head">
          <Score card={card} />
          <div>
            <h2 dir="auto">
              <a href={hrefOf('board', { show: 'all', search: card.id })}>{card.title ?? card.subject}</a>
            </h2>
            <p class="muted">
              <Status card={card} /> {card.subject === subject ? subject : `${subject} was merged into this card`} ·{' '}
              {plural(card.sightingCount, 'sighting')} from {plural(card.sources.length, 'source')}
            </p>
          </div>
        </div>
      )}
    </>
  );
}

function Step({ verdict, cardSubject }: { verdict: Verdict; cardSubject?: string }) {
  const { at, kind, outcome, reason, source, url, title, subject } = verdict;
  const readmit = async () => {
    const { state, refusal } = await call('POST /api/readmissions', { url: url ?? subject ?? '' });
    if (state === 'refused') throw new Error(`not readmitted: ${refusal}`);
    return state === 'applied' ? 'It has a card of its own now.' : 'It gets its card as soon as triage gets to it.';
  };
  return (
    <li>
      <When time={at} isExact />
      <div>
        <p>
          <Outcome verdict={verdict} /> {reason && sentence(reason)}
        </p>
        {kind === 'source' && <p>Scan request for {source}</p>}
        {kind === 'signal' && (
          <p>
            <Outlink url={url}>{title ?? url ?? subject}</Outlink> <span class="muted">from {source}</span>
          </p>
        )}
        <Cause verdict={verdict} />
      </div>
      {kind === 'signal' && outcome === 'dropped' && subject !== cardSubject && (
        <Action act={readmit} title="Give it a card of its own">
          Readmit
        </Action>
      )}
    </li>
  );
}
