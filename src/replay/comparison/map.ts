import type { MapVerdict } from '../../events/candidate.js';
import { gateAll } from '../../source-map/gate.js';
import { prefilter } from '../../source-map/prefilter/prefilter.js';
import type { Entrant } from '../question.js';
import type { MapChange, MapDecision, MapFigures } from '../report.js';
import { isWithin, type Span } from './figures.js';

interface Judged {
  recorded: MapVerdict;
  decision: MapDecision;
  reason: string;
}

/** The source map's builds under one policy, judged again on the figures and rankings that were recorded. */
export class RegatedMap {
  private readonly judged = new Map<string, Judged>();

  /** With no policy, it holds what was recorded. */
  constructor(
    verdicts: MapVerdict[],
    private readonly span: Span,
    { policy, changes }: Pick<Entrant, 'policy' | 'changes'> = { policy: null, changes: [] },
  ) {
    for (const recorded of verdicts) this.judged.set(keyOf(recorded), { recorded, ...recorded });
    if (!policy) return;

    const survivors = new Map(verdicts.map(({ build }) => [build, [] as MapVerdict[]]));
    for (const { recorded } of this.judged.values()) {
      const stop = recorded.rules.includes('killed') ? recorded : prefilter(recorded, policy);
      if (stop) this.rule(stop);
      else if (recorded.place === null) this.rule({ ...recorded, decision: 'unknown', reason: 'it was never probed' });
      else survivors.get(recorded.build)?.push(recorded);
    }
    const isProbeOther = changes.some(({ setting }) => setting.startsWith('mapProbe.'));
    for (const verdict of [...survivors.values()].flatMap((build) => gateAll(build, policy))) {
      const wasDeserted = this.judged.get(keyOf(verdict))?.recorded.rules.includes('no-people');
      const isUnranked = wasDeserted && verdict.ranking === null && !verdict.rules.includes('no-people');
      const doubt = isProbeOther ? 'it was probed with other settings' : isUnranked ? 'it was never ranked' : null;
      this.rule(doubt ? { ...verdict, decision: 'unknown', reason: doubt } : verdict);
    }
  }

  /** Why this build would not have put the repo on the map, if that is known. */
  objectionTo(build: string, repo: string): string | null {
    const { decision, reason = null } = this.judged.get(keyOf({ build, repo })) ?? {};
    return decision === 'rejected' || decision === 'review' ? reason : null;
  }

  figures(): MapFigures {
    const figures = { activated: 0, review: 0, rejected: 0, unknown: 0 };
    for (const { decision } of this.inSpan()) figures[decision]++;
    return figures;
  }

  changes(): MapChange[] {
    return this.inSpan()
      .filter(({ recorded, decision }) => decision !== recorded.decision)
      .map(({ recorded: { build, repo, decision: from }, decision: to, reason }) => ({
        build,
        repo,
        from,
        to,
        reason,
      }));
  }

  /** A user's own ruling stands under any policy. */
  private rule(verdict: Pick<MapVerdict, 'build' | 'repo' | 'reason'> & { decision: MapDecision }): void {
    const { recorded } = this.judged.get(keyOf(verdict)) as Judged;
    if (recorded.step !== 'review') this.judged.set(keyOf(verdict), { recorded, ...verdict });
  }

  private inSpan(): Judged[] {
    return [...this.judged.values()].filter(({ recorded }) => isWithin(this.span, recorded.at));
  }
}

function keyOf({ build, repo }: Pick<MapVerdict, 'build' | 'repo'>): string {
  return `${build} ${repo}`;
}
