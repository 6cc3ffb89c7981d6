import type { Output } from '../api.js';
import { sentence } from '../format.js';
import { Badge, Outlink, Until, When } from '../parts/text.js';

export type Verdict = Output<'GET /api/verdicts'>['verdicts'][number];

export const keyOf = ({ position, outcome }: Verdict) => `${Object.values(position)} ${outcome}`;

export function Outcome({ verdict: { kind, outcome, gate } }: { verdict: Verdict }) {
  if (gate) return <Badge tone={gate.includes('kill') ? 'bad' : 'warn'}>Dropped by {gate}</Badge>;
  if (kind === 'decision') return <Badge>{outcome === 'applied' ? 'Decision' : 'Decision ignored'}</Badge>;
  return <Badge tone="good">{sentence(outcome)}</Badge>;
}

/** Which earlier event blocked it, and until when. */
export function Cause({ verdict: { matched, earlier, until, url, title } }: { verdict: Verdict }) {
  const isSame = earlier?.url === url && earlier.title === title;
  if (!matched && !until) return null;
  return (
    <p class="cause">
      {matched && (
        <span>
          Matched {earlier?.kind === 'decision' ? `the decision “${earlier.reason}”` : isSame ? 'the same' : 'an event'}
          {earlier?.kind !== 'decision' && earlier?.source && ` from ${earlier.source}`} of{' '}
          <When time={matched.at} isExact />
          {earlier?.kind === 'signal' && !isSame ? (
            <>
              : <Outlink url={earlier.url}>{earlier.title ?? earlier.url}</Outlink>.
            </>
          ) : (
            '.'
          )}{' '}
        </span>
      )}
      {until && (
        <span>
          Blocked <Until time={until} />.
        </span>
      )}
    </p>
  );
}
