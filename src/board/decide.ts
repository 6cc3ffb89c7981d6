import { cycleReports, verdicts } from '../../topology/topics.js';
import { policyOf } from '../control/in-force.js';
import type { CardStatus, Ruling } from '../events/card.js';
import { type Decision, isApproval } from '../events/decision.js';
import type { Verdict } from '../events/verdict.js';
import { cardIdOf, identifyName, isCardId } from '../identity/subject.js';
import type { Position } from '../runtime/schema/fields.js';
import type { Task } from '../runtime/stage.js';
import { table } from '../runtime/state/stores.js';
import { iso } from '../runtime/time.js';
import { killEndOf } from './kill-list.js';
import { announceKill, announcements } from './kill-states.js';
import { learnFrom } from './lookalikes.js';
import { closeMembers, lift, reopenMembers, repoBehind } from './members.js';
import { killIn } from './rulings.js';
import { decisionsOf, homeOf, type Subject, saveSubject, subjectById, withDecisions } from './subjects.js';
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

/** By the subject that an UNDO named, and its time: the time of the decision that it undid. */
const undos = table<{ undoneAt: number | null }>('undos');
export const decisionStores = [undos, announcements];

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
      ? undo(task, subject, named, decision.at)
      : rule(task, subject, rulingOf(task, decision, subject, named, from));
  announceKill(task, outcome.subject, named, from.offset);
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
  return { subject, otherCards: ruling.decision === 'KILL' ? closeMembers(task, subject, ruling) : 0 };
}

/** An UNDO that comes again, as when a file is run twice, may undo only a decision of the same time as before. */
function undo(task: Task, before: Subject, named: string, at: number): Outcome {
  const undone = decisionsOf(before).at(-1);
  const key = `${before.org}\n${cardIdOf(before.org, named)}\n${at}`;
  const earlier = task.get(undos, key);
  if (earlier && undone && earlier.undoneAt !== undone.at)
    return { subject: before, refusal: 'the same UNDO has already been applied' };
  if (!earlier) task.set(undos, key, { undoneAt: undone?.at ?? null });
  if (!undone) return { subject: before, refusal: 'there is no decision to undo' };
  const subject = lift(task, before, [undone]);
  return { subject, otherCards: reopenMembers(task, subject, undone), undone };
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
  recordDecision(task, refusal ?? null, {
    org,
    reason: decision.reason ? `${decision.decision}: ${decision.reason}` : decision.decision,
    at,
    position,
    subject: outcome?.subject.subject ?? decision.subject,
    repo: card?.repo ?? effect.repo,
    card: card?.id ?? null,
    source: null,
    url: card?.url ?? null,
    title: card?.title ?? decision.title,
    until: (outcome && killIn(decisionsOf(outcome.subject))?.until) ?? null,
    details: JSON.stringify(effect),
  });
}

/** The verdict on a word of the board's, which is applied unless there is a refusal. */
export function recordDecision(
  task: Task,
  refusal: string | null,
  verdict: Omit<Verdict, 'stage' | 'kind' | 'outcome' | 'gate' | 'matched'>,
): void {
  const outcome = refusal ? 'dropped' : 'applied';
  const reason = refusal ?? verdict.reason;
  task.emit(verdicts, { ...verdict, stage: 'triage', kind: 'decision', outcome, gate: null, reason, matched: null });
}
