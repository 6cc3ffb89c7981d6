import type { Card } from '../api.js';
import { sentence } from '../format.js';
import { Badge, type Tone } from '../parts/text.js';

const TONES: Record<Card['status'], Tone> = {
  analysing: 'warn',
  pending: 'plain',
  approved: 'good',
  dismissed: 'plain',
  killed: 'bad',
};

export function Status({ card: { status, isStale } }: { card: Card }) {
  return <Badge tone={TONES[status]}>{status === 'pending' && isStale ? 'Stale' : sentence(status)}</Badge>;
}

export function Score({ card }: { card: Card }) {
  const score = card.analysis?.icpScore ?? null;
  const tone = score === null ? 'none' : score >= 0.7 ? 'good' : score >= 0.4 ? 'warn' : 'plain';
  return (
    <span class={`score ${tone}`} title={score === null ? 'Not scored' : 'Fit with the ideal customer, out of 100'}>
      {score === null ? '–' : Math.round(score * 100)}
    </span>
  );
}
