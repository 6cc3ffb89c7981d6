import { useRef } from 'preact/hooks';
import { Search } from '../parts/search.js';
import { type Params, setParams } from '../place.js';
import type { Query } from './deck.js';

type Options = Record<string, [label: string, query: Query]>;

/** By their values in the URL. The first of each is the default. */
const SHOW: Options = {
  '': ['Pending', { statuses: ['pending'] }],
  stale: ['Pending and stale', { statuses: ['pending'], all: true }],
  approved: ['Approved', { statuses: ['approved'] }],
  dismissed: ['Dismissed', { statuses: ['dismissed'] }],
  killed: ['Killed', { statuses: ['killed'] }],
  all: ['All cards', { all: true }],
};
const SCORE: Options = {
  '': ['Any score', {}],
  high: ['80 and up', { minScore: 0.8 }],
  half: ['50 and up', { minScore: 0.5 }],
  none: ['Unanalysed', { isAnalysed: false }],
};

export function queryOf({ show = '', score = '', search, source, tag }: Params): Query {
  return { ...(SHOW[show] ?? SHOW[''])?.[1], ...SCORE[score]?.[1], search, source, tag };
}

export function Filters({ params }: { params: Params }) {
  return (
    <div class="filters">
      <Search label="Search cards" />
      <Picker name="show" label="Status" options={SHOW} params={params} />
      <Picker name="score" label="Score" options={SCORE} params={params} />
      {['source', 'tag'].map(
        (name) =>
          params[name] && (
            <button
              key={name}
              type="button"
              class="chip"
              title="Remove this filter"
              onClick={() => setParams({ [name]: '' })}
            >
              {name}: {params[name]} ×
            </button>
          ),
      )}
    </div>
  );
}

function Picker({ name, label, options, params }: { name: string; label: string; options: Options; params: Params }) {
  // A list that kept the focus would take the next triage key for the first letter of an option.
  const isByPointer = useRef(false);
  return (
    <select
      aria-label={label}
      value={params[name] ?? ''}
      onPointerDown={() => (isByPointer.current = true)}
      onKeyDown={({ key, currentTarget }) => {
        isByPointer.current = false;
        if (key === 'Escape') currentTarget.blur();
      }}
      onChange={({ currentTarget }) => {
        if (isByPointer.current) currentTarget.blur();
        setParams({ [name]: currentTarget.value });
      }}
    >
      {Object.entries(options).map(([value, [text]]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  );
}
