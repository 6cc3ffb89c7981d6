import type { UserEvent } from '../events/intake/index.js';

/**
 * Events of different kinds go to different topics, which have no order between them. This says when the stages must
 * settle before the next event is published, so that a file's order holds. It asks for that as seldom as it can.
 */
export class FileOrder {
  private hasDecisions = false;
  private hasScores = false;
  private hasOthers = false;
  /** The sources whose health may be about to change, by org. */
  private readonly busySources = new Map<string, Set<string>>();

  /** Notes the event as published, and says whether to settle first. */
  mustSettleBefore(next: UserEvent): boolean {
    const mustSettle = this.dependsOnUnsettled(next);
    if (mustSettle) {
      this.hasDecisions = this.hasScores = this.hasOthers = false;
      this.busySources.clear();
    }
    if (next.kind === 'decision') {
      this.hasDecisions = true;
      return mustSettle;
    }
    this.hasOthers = true;
    this.hasScores ||= next.kind === 'scan' && next.event.type === 'source-score';
    if (next.kind === 'signal' || next.event.type === 'scan-completed') {
      const { org, source } = next.event;
      const sources = this.busySources.get(org);
      if (sources) sources.add(source);
      else this.busySources.set(org, new Set([source]));
    }
    return mustSettle;
  }

  private dependsOnUnsettled(next: UserEvent): boolean {
    if (next.kind === 'decision') return this.hasOthers;
    if (this.hasDecisions) return true;
    if (next.kind === 'signal') return this.hasScores;
    // The end of a cycle follows its signals through the stages by itself.
    if (next.event.type === 'scan-completed') return false;
    return this.busySources.get(next.event.org)?.has(next.event.source) ?? false;
  }
}
