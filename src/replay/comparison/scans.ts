import type { Verdict } from '../../events/verdict.js';
import { isWithin, type Span } from './figures.js';

export type Refusal = { gate: string; reason: string | null };

interface Times {
  at: number;
  cycle: string | null;
}

type Found = Times & { source: string };

/** A scan that ran in the baseline. */
interface Scan extends Times {
  refusal: Refusal | null;
}

interface Source {
  /** In order of time. */
  scans: Scan[];
  /** The baseline's next scan, if signals have overtaken its request. */
  early: Scan | null;
  hasRefusals: boolean;
  /** Why this policy has not scanned it since it last did. */
  hold: Refusal;
  latestAdmittedAt: number;
  /** The time of a scheduled scan that has no recorded one to stand for it yet. */
  unmatchedAt: number | null;
}

const NOT_DUE = { gate: 'rate-limit', reason: 'its next scan is not due' };

/** Which of the baseline's scans another policy would have made, and which it would have made besides. */
export class Scans {
  refused = 0;
  unknown = 0;
  hasRefusals = false;
  private readonly sources = new Map<string | null, Source>();

  constructor(
    private readonly span: Span,
    /** How long after its request a scan's signals may come, where they name no cycle. */
    private readonly timeoutMs: number,
  ) {}

  /**
   * Compares the two sides' verdicts on one request, or on one tick. Two schedules never keep to the same minute, so a
   * scheduled scan is taken to be the next one that the baseline's schedule made.
   */
  match(recorded: Verdict[], own: Verdict[], request: { cycle: string | null } | 'tick'): void {
    for (const { source: name, gate, reason, at } of own) {
      const source = this.sourceNamed(name);
      source.hold = gate ? { gate, reason } : NOT_DUE;
      if (gate) continue;
      source.latestAdmittedAt = Math.max(at, source.latestAdmittedAt);
      source.unmatchedAt = request === 'tick' ? at : null;
      this.unknown += this.weightOf(at);
    }
    for (const { source: name, at } of recorded.filter(({ gate }) => gate === null)) {
      const source = this.sourceNamed(name);
      const ownAt = request === 'tick' ? source.unmatchedAt : own.some(({ gate }) => gate === null) ? at : null;
      const scan = {
        at,
        cycle: request === 'tick' ? null : request.cycle,
        refusal: ownAt === null ? source.hold : null,
      };
      source.scans.splice(source.scans.findLastIndex((each) => each.at <= at) + 1, 0, scan);
      source.unmatchedAt = source.early = null;
      if (ownAt !== null) this.unknown -= this.weightOf(ownAt);
      else {
        this.refused += this.weightOf(at);
        this.hasRefusals = source.hasRefusals = true;
      }
    }
  }

  /** Says why the schedule passes over a source without a verdict. */
  hold(source: string, refusal: Refusal): void {
    this.sourceNamed(source).hold = refusal;
  }

  /**
   * A request that is published along with its signals may be judged after them. Gives the scan, out of all that the
   * source had, if this signal is of the next one.
   */
  overtakenBy(signal: Found, recorded: Times[] = []): Times | null {
    const { scans, early } = this.sourceNamed(signal.source);
    const next = recorded[scans.length];
    return next && !early && next.at <= signal.at && this.isOf(signal, next) ? next : null;
  }

  judgeEarly(name: string, scan: Scan): void {
    const source = this.sourceNamed(name);
    source.early = scan;
    if (scan.refusal) this.hasRefusals = source.hasRefusals = true;
  }

  /** Why the scan that gave this signal, or this end of a cycle, would not have run. */
  refusalOf(found: Found): Refusal | null {
    const source = this.sources.get(found.source);
    if (!source?.hasRefusals) return null;
    const isBefore = ({ at }: Scan) => at <= found.at;
    const scan = source.early && isBefore(source.early) ? source.early : source.scans.findLast(isBefore);
    return scan && this.isOf(found, scan) ? scan.refusal : null;
  }

  /** A later scan might have found what a refused one did. */
  isScannedAfter(source: string | null, at: number): boolean {
    return (this.sources.get(source)?.latestAdmittedAt ?? at) > at;
  }

  private isOf({ at, cycle }: Found, scan: Times): boolean {
    return scan.cycle !== null && cycle !== null ? scan.cycle === cycle : at < scan.at + this.timeoutMs;
  }

  private weightOf(at: number): number {
    return isWithin(this.span, at) ? 1 : 0;
  }

  private sourceNamed(name: string | null): Source {
    const source = this.sources.get(name) ?? {
      scans: [],
      early: null,
      hasRefusals: false,
      hold: NOT_DUE,
      latestAdmittedAt: -Infinity,
      unmatchedAt: null,
    };
    this.sources.set(name, source);
    return source;
  }
}
