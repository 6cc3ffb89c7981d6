import type { Candidate, Recommendation, Side } from '../report.js';

/** With fewer, losing no approved card would be luck. */
const LEAST_APPROVED = 5;
const LEAST_DECIDED = 10;

/** The value that queues the fewest cards while every approved card is known to keep its place. */
export function recommend(key: string, baseline: Side, candidates: Candidate[]): Recommendation {
  const { approved, killed, dismissed } = candidates[0] as Candidate;
  const decided = approved.decided + killed.decided + dismissed.decided;
  const none = (reason: string) => ({ key, best: null, reason });
  if (approved.decided < LEAST_APPROVED || decided < LEAST_DECIDED) {
    const needed = `it takes ${LEAST_DECIDED} decided cards, ${LEAST_APPROVED} of them approved`;
    return none(`too few decisions to tell: ${needed}, and history has ${decided}, with ${approved.decided} approved`);
  }

  const [best] = candidates
    .filter((each) => each.approved.kept === approved.decided)
    .sort(
      (a, b) =>
        a.signals.queued - b.signals.queued ||
        a.sources.admitted - b.sources.admitted ||
        a.changes.length - b.changes.length,
    );
  if (!best) return none('every value loses an approved card, or may');
  const cards = baseline.signals.queued - best.signals.queued;
  const scans = baseline.sources.admitted - best.sources.admitted;
  if (cards < 0 || (cards === 0 && scans <= 0)) return none('no value spares any work without losing an approved card');
  const [count, noun] = cards > 0 ? [cards, 'card'] : [scans, 'scan'];
  const spared = `${count} ${noun}${count === 1 ? '' : 's'}`;
  return { key, best: best.name, reason: `it spares ${spared}, and keeps all ${approved.decided} approved cards` };
}
