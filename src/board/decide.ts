import { cycleReports, kills, verdicts } from '../../topology/topics.js';
import { policyOf } from '../control/in-force.js';
import type { CardStatus, Ruling } from '../events/card.js';
import { type Decision, isApproval } from '../events/decision.js';
import { cardIdOf, identifyName, isCardId, repoOf } from '../identity/subject.js';
import type { Position } from '../runtime/schema/fields.js';
import type { Task } from '../runtime/stage.js';
import { iso } from '../runtime/time.js';
import { killEndOf } from './kill-list.js';
import { learnFrom } from './lookalikes.js';
import { putOnBoard } from './outbound.js';
import { killIn, standingRuling } from './rulings.js';
import {
  decisionsOf,
  homeOf,
  killBlocking,
  membersOf,
  type Subject,
  saveSubject,
  subjectById,
  withDecisions,
} from './subjects.js';
import { techTagsIn } from './tech-tags.js';

/** The `details` of a decision's verdict. */
export interface DecisionEffect {
  decision: Decision['decision'];
  /** The card's status now, or null if the subject has no card. */
  status: CardStatus | null;
  /** The repo that the subject is. Killing it blocks what belongs to it, and pauses its scans. */
  repo: string | null;
  /** How many cards that belong to that repo were closed, or opened again. */
  otherCards: number;
  undone: Decision['decision'] | null;
  /** If the card was waiting on the board: the ISO time of the signal that put it there. */
  pendingSince: string | null;
  /** The card was marked as looking like killed ones. */
  lookedKilled: boolean;
}

interface Outcome {
  subject: Subject;
  refusal?: string;
  otherCards?: number;
  undone?: Ruling;
  pendingSince?: string | null;
}

export function applyDecision(decision: Decision, task: Task, from: Position): void {
  const { org } = decision;
  if (!task.owns(org)) return;
  const name = isCardId(decision.subject) ? null : identifyName(decision.subject).subject;
  const subject = name === null ? subjectById(task, org, decision.subject.toLowerCase()) : homeOf(task, org, name);
  if (!subject) {
    record(task, decision, from, null, `no card has the id ${decision.subject}`);
    return;
  }
  const named = name ?? subject.subject;
  const outcome =
    decision.decision === 'UNDO'
      ? undo(task, subject)
      : rule(task, subject, rulingOf(task, decision, subject, named, from));
  announceKill(task, outcome, named, from.offset);
  learnFrom(task, outcome.subject);
  const pendingSince = subject.card?.status === 'pending' && subject.isQueued ? iso(subject.card.at) : null;
  record(task, decision, from, { ...outcome, pendingSince }, outcome.refusal);
}

function rulingOf(task: Task, decision: Decision, { card }: Subject, named: string, { offset }: Position): Ruling {
  const { at, reason, techStackTags, origin } = decision;
  const implied = new Set([
    ...(card?.analysis?.techStackTags ?? []),
    ...techTagsIn(reason),
    ...techTagsIn(card?.title ?? null),
  ]);
  return {
    decision: decision.decision,
    at,
    until: decision.decision === 'KILL' ? killEndOf(decision, policyOf(task, decision.org)) : null,
    reason,
    techStackTags: techStackTags.length > 0 ? techStackTags : [...implied],
    title: decision.title ?? card?.title ?? null,
    source: decision.source ?? card?.source ?? null,
    origin,
    named,
    isInherited: false,
    isPast: false,
    offset,
  };
}

function rule(task: Task, before: Subject, ruling: Ruling): Outcome {
  const decisions = decisionsOf(before);
  const isSame = ({ decision, at, reason, until, isInherited }: Ruling) =>
    !isInherited &&
    decision === ruling.decision &&
    at === ruling.at &&
    reason === ruling.reason &&
    until === ruling.until;
  if (decisions.some(isSame)) return { subject: before, refusal: 'the same decision already stands' };

  const subject = saveSubject(task, withDecisions(before, [...decisions, ruling]));
  if (isApproval(ruling.decision) && subject.card) {
    const { org, source, cycle } = subject.card;
    task.emit(cycleReports, { org, source, cycle, at: ruling.at, type: 'approved', relevance: null });
  }
  const open =
    ruling.decision === 'KILL' ? belongingTo(task, subject).filter((each) => !standingRuling(decisionsOf(each))) : [];
  for (const member of open)
    saveSubject(task, withDecisions(member, [...decisionsOf(member), { ...ruling, isInherited: true }]));
  return { subject, otherCards: open.length };
}

function undo(task: Task, before: Subject): Outcome {
  const undone = decisionsOf(before).at(-1);
  if (!undone) return { subject: before, refusal: 'there is no decision to undo' };
  const isUndone = ({ offset }: Ruling) => offset === undone.offset;
  const lift = (each: Subject) =>
    restore(
      task,
      withDecisions(
        each,
        decisionsOf(each).filter((ruling) => !isUndone(ruling)),
      ),
    );
  const subject = lift(before);
  const closed = belongingTo(task, subject).filter((member) => decisionsOf(member).some(isUndone));
  for (const member of closed) lift(member);
  return { subject, otherCards: closed.length, undone };
}

/** A card that was decided before it ever reached board-queue goes there once it is pending. */
function restore(task: Task, subject: Subject): Subject {
  const saved = saveSubject(task, subject);
  const { card, isQueued } = saved;
  if (card?.status !== 'pending' || isQueued || killBlocking(task, saved, null, card.at)) return saved;
  putOnBoard(task, card);
  return saveSubject(task, { ...saved, isQueued: true });
}

function repoBehind({ card, isRepo, subject }: Subject): string | null {
  if (card) return isRepo ? card.repo : null;
  return repoOf(subject) === subject ? subject : null;
}

function belongingTo(task: Task, subject: Subject): Subject[] {
  const repo = repoBehind(subject);
  return repo === null ? [] : membersOf(task, subject.org, repo);
}

/** Tells the stages without cards how things stand, under every name that they may have heard for this subject. */
function announceKill(task: Task, { subject, undone }: Outcome, named: string, asOfOffset: number): void {
  const { org, id } = subject;
  const decisions = decisionsOf(subject);
  const standing = killIn(decisions);
  const kill = standing && { ...standing, killedAt: standing.at, card: subject.card ? id : null };
  const earlier = [...decisions, undone].flatMap((ruling) => (ruling && !ruling.isInherited ? ruling.named : []));
  for (const name of new Set([subject.subject, named, repoBehind(subject) ?? named, ...earlier])) {
    const isAlias = name !== subject.subject;
    // A readmitted subject is no longer this card's.
    if (isAlias && subjectById(task, org, cardIdOf(org, name))?.id !== id) continue;
    task.emit(kills, { org, subject: name, isAlias, asOfOffset, kill });
  }
}

function record(task: Task, decision: Decision, position: Position, outcome: Outcome | null, refusal?: string): void {
  const { org, at } = decision;
  const card = outcome?.subject.card;
  const effect: DecisionEffect = {
    decision: decision.decision,
    status: card?.status ?? null,
    repo: outcome && repoBehind(outcome.subject),
    otherCards: outcome?.otherCards ?? 0,
    undone: outcome?.undone?.decision ?? null,
    pendingSince: outcome?.pendingSince ?? null,
    lookedKilled: (card?.looksLikeKilled.length ?? 0) > 0,
  };
  task.emit(verdicts, {
    org,
    stage: 'triage',
    kind: 'decision',
    outcome: refusal ? 'dropped' : 'applied',
    gate: null,
    reason: refusal ?? (decision.reason ? `${decision.decision}: ${decision.reason}` : decision.decision),
    at,
    position,
    subject: outcome?.subject.subject ?? decision.subject,
    repo: card?.repo ?? effect.repo,
    card: card?.id ?? null,
    source: null,
    url: card?.url ?? null,
    title: card?.title ?? decision.title,
    matched: null,
    until: (outcome && killIn(decisionsOf(outcome.subject))?.until) ?? null,
    details: JSON.stringify(effect),
  });
}
