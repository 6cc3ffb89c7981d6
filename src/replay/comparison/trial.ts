import { bySource, control, killDecisions, scanEvents, signals, sources } from '../../../topology/topics.js';
import { subjectById } from '../../board/subjects.js';
import { DEFAULT_POLICY } from '../../control/in-force.js';
import type { Decision } from '../../events/decision.js';
import type { MappedSource } from '../../events/mapped-source.js';
import type { ScanEvent } from '../../events/scan-event.js';
import type { Signal } from '../../events/signal.js';
import type { Verdict } from '../../events/verdict.js';
import { identify, isCardId } from '../../identity/subject.js';
import type { Position } from '../../runtime/schema/fields.js';
import type { Task } from '../../runtime/stage.js';
import type { Item } from '../../runtime/task/processor.js';
import { sourceHook } from '../../signals/gates/source-hook.js';
import { triage } from '../../signals/triage.js';
import { healthOf } from '../../sources/health.js';
import { timeoutMsOf } from '../../sources/ledger.js';
import { dropOf, requestFor } from '../../sources/requests.js';
import { sourceGates } from '../../sources/stage.js';
import type { Feed, History, Move } from '../history/history.js';
import type { Entrant } from '../question.js';
import type { Candidate } from '../report.js';
import { Meter } from '../simulation/meter.js';
import { Simulation } from '../simulation/simulation.js';
import type { Baseline } from './baseline.js';
import { CardFates } from './card-fates.js';
import { type Block, type CardFinder, Differences, type Seen } from './differences.js';
import { Figures, isWithin } from './figures.js';
import { RegatedMap } from './map.js';
import { Scans } from './scans.js';

/** Plays history under one policy, and compares each verdict with the baseline's as it comes. */
export class Trial {
  readonly simulation: Simulation;
  private readonly figures: Figures;
  private readonly scans: Scans;
  private readonly fates: CardFates;
  private readonly map: RegatedMap;
  private readonly gained = new Differences();
  private readonly lost = new Differences();
  private requests: Verdict[] = [];
  private unscannedSignals = 0;

  constructor(
    private readonly entrant: Entrant,
    private readonly history: History,
    private readonly baseline: Baseline,
    sharers: number,
  ) {
    const { policy } = entrant;
    this.figures = new Figures(baseline.figures.span);
    this.scans = new Scans(this.figures.span, timeoutMsOf(policy ?? DEFAULT_POLICY));
    this.fates = new CardFates(baseline.reviews, this.scans);
    this.map = new RegatedMap(history.mapVerdicts, this.figures.span, entrant);
    const meter = new Meter(history.answers, this.figures);
    this.simulation = new Simulation({ history, policy, meter, sharers, onVerdict: (verdict) => this.note(verdict) });
  }

  async play(move: Move): Promise<void> {
    await this.make(move);
    await this.gained.describe(this.find);
    await this.lost.describe(this.find);
  }

  async report(): Promise<Candidate> {
    const { name, changes } = this.entrant;
    const { find } = this;
    return {
      name,
      changes,
      ...this.figures.report(this.history.answers),
      map: this.map.figures(),
      mapChanges: this.map.changes(),
      lookalikes: this.fates.advice(),
      gained: this.gained.report(),
      lost: this.lost.report(),
      approved: await this.fates.report('approved', find),
      killed: await this.fates.report('killed', find),
      dismissed: await this.fates.report('dismissed', find),
      refused: { scans: this.scans.refused, signals: this.unscannedSignals },
      unknownScans: this.scans.unknown,
    };
  }

  private async make(move: Move): Promise<void> {
    if ('to' in move) return this.simulation.play(move);
    const { stage, topic, items } = move;
    if (topic === signals) await this.askAhead(items as Item<Signal>[]);
    if (topic === signals && this.scans.hasRefusals)
      return this.simulation.play({ ...move, items: items.filter((item) => this.isScanned(item as Item<Signal>)) });
    if (topic === sources)
      return this.simulation.play({
        ...move,
        items: items.filter(({ event }) => this.isMapped(event as MappedSource)),
      });
    if (stage === sourceGates && (topic === scanEvents || topic === control)) {
      for (const item of items) await this.request(move, item);
    } else if (stage === triage && topic === killDecisions) {
      for (const item of items) await this.decide(move, item as Item<Decision>);
    } else await this.simulation.play(move);
  }

  /** Asks the source gates now about the requests that these signals have overtaken. */
  private async askAhead(items: Item<Signal>[]): Promise<void> {
    if (this.entrant.changes.length === 0 || this.history.scans.size === 0) return;
    for (const { event: signal } of items) {
      const { org, source } = signal;
      const scan = this.scans.overtakenBy(signal, this.history.scans.get(source));
      if (!scan) continue;
      const ask = (task: Task) => dropOf(requestFor(task, healthOf(task, org, source), scan.at), task);
      const drop = await this.simulation.inspect(sourceGates, bySource(signal), ask);
      this.scans.judgeEarly(source, { ...scan, refusal: drop && { gate: drop.gate, reason: drop.reason } });
    }
  }

  /** A refused scan neither ends nor fails. */
  private async request(move: Feed, item: Item): Promise<void> {
    const event = move.topic === scanEvents ? (item.event as ScanEvent) : null;
    if ((event?.type === 'scan-completed' || event?.type === 'scan-failed') && this.scans.refusalOf(event)) return;
    await this.simulation.play({ ...move, items: [item] });
    this.scans.match(this.baseline.requestsAt(item.from, move.partition), this.requests, event ?? 'tick');
    this.requests = [];
  }

  /** An id names nothing where its subject never reached triage, so there the subject is named in its place. */
  private async decide(move: Feed, { event, from }: Item<Decision>): Promise<void> {
    const isAdrift = isCardId(event.subject) && !(await this.cardById(event.subject));
    const subject = (isAdrift && this.baseline.subjectOf(from)) || event.subject;
    await this.simulation.play({ ...move, items: [{ event: { ...event, subject }, from }] });
  }

  private isMapped({ build, source, isActive }: MappedSource): boolean {
    const reason = isActive ? this.map.objectionTo(build, source) : null;
    if (reason !== null) this.scans.hold(source, { gate: 'source-map', reason });
    return reason === null;
  }

  private isScanned({ event: signal, from }: Item<Signal>): boolean {
    const refusal = this.scans.refusalOf(signal);
    if (!refusal) return true;
    if (isWithin(this.figures.span, signal.at)) this.unscannedSignals++;
    this.noteBlock({ ...signal, subject: identify(signal).subject }, from, { ...refusal, card: null }, true);
    return false;
  }

  private note(verdict: Verdict): void {
    const { kind, gate, reason, card, position } = verdict;
    this.figures.addVerdict(verdict);
    if (kind === 'source') this.requests.push(verdict);
    else if (kind === 'decision') {
      if (position.topic === killDecisions.name) this.fates.noteDecision(verdict);
    } else if (gate === null) this.noteQueued(verdict);
    else {
      this.fates.noteDrop(verdict);
      this.noteBlock(verdict, position, { gate, reason, card }, false);
    }
  }

  private noteQueued(verdict: Verdict): void {
    const outcome = this.baseline.outcomeOf(verdict.position);
    const card = this.baseline.cardOf(verdict.position);
    this.fates.show(verdict.card);
    // A shared hook lists a signal on a card without making the two one thing.
    if (outcome?.gate !== sourceHook.name) this.fates.show(card);
    if (outcome?.gate && isWithin(this.figures.span, verdict.at))
      this.gained.add(verdict, { gate: outcome.gate, reason: outcome.reason, card });
  }

  private noteBlock(seen: Seen, position: Position, block: Block, isUnscanned: boolean): void {
    const outcome = this.baseline.outcomeOf(position);
    // The same order readmits it here.
    if (outcome?.gate !== null || outcome.isReadmitted) return;
    const { at, source } = seen;
    this.fates.lose(this.baseline.cardOf(position) as string, { ...block, at, source, isUnscanned });
    if (isWithin(this.figures.span, at)) this.lost.add(seen, block);
  }

  private readonly find: CardFinder = async (id, own) => {
    const card = await this.cardById(id);
    return card && card.subject !== own ? { subject: card.subject, url: card.url, title: card.title } : null;
  };

  private async cardById(id: string | null) {
    const { org } = this.history;
    return id === null ? null : this.simulation.inspect(triage, org, (task) => subjectById(task, org, id)?.card);
  }
}
