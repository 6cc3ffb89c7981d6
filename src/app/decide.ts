import { control, killDecisions, signals } from '../../topology/topics.js';
import type { DecisionEffect } from '../board/decide.js';
import type { Decision } from '../events/decision.js';
import { readDecision } from '../events/intake/index.js';
import type { Verdict } from '../events/verdict.js';
import { identifyName, isCardId } from '../identity/subject.js';
import { UsageError } from '../runtime/errors.js';
import { groupBy } from '../runtime/group-by.js';
import { readEventAt } from '../runtime/read-topic.js';
import type { Position } from '../runtime/schema/fields.js';
import { FOREVER_MS, iso } from '../runtime/time.js';
import { readmit as readmitOrder } from '../signals/readmit.js';
import { triage } from '../signals/triage.js';
import { findVerdicts, positionKey, verdictsOn } from '../views/verdicts.js';
import { append, untilApplied } from './append.js';
import { asUsage, type Session } from './session.js';

export interface DecisionInput {
  /** A card id, a URL or owner/repo. */
  subject: string;
  /** In any case. */
  decision: Decision['decision'] | Lowercase<Decision['decision']>;
  reason?: string;
  techStackTags?: string[];
  /** A KILL that never expires. */
  forever?: boolean;
  /** Where it was made. Default: library. */
  origin?: string;
}

export interface Acknowledgement {
  /** `published` means that it is durable, but triage has not applied it yet. */
  state: 'applied' | 'refused' | 'published';
  /** Why it was refused. */
  refusal: string | null;
  subject: string;
  card: string | null;
  title: string | null;
}

export interface DecisionResult extends Acknowledgement, Partial<DecisionEffect> {
  /** When the subject's KILL ends: a time, `forever`, or null if it is under none. */
  blockedUntil: string | null;
}

export interface WaitOptions {
  /** How long to wait for triage. Default: 30 seconds. */
  timeoutMs?: number;
}

export async function decide(session: Session, input: DecisionInput, options?: WaitOptions): Promise<DecisionResult> {
  return (await decideMany(session, [input], options))[0] as DecisionResult;
}

export async function decideMany(
  session: Session,
  inputs: DecisionInput[],
  options: WaitOptions = {},
): Promise<DecisionResult[]> {
  const { org } = session;
  const nowMs = session.now();
  const decisions = inputs.map((input) => asUsage(() => readDecision({ origin: 'library', ...input, org }, nowMs)));
  for (const { subject } of decisions) checkName(subject);
  const [last] = await append(session, killDecisions, decisions);
  if (!last) return [];
  const found = await verdictsOnceApplied(session, nowMs, last, decisions.length, options);
  return decisions.map(({ subject }, index) => {
    const verdict = found[index];
    const until = verdict?.until ?? null;
    const blockedUntil = until === null ? null : until === FOREVER_MS ? 'forever' : iso(until);
    return {
      ...acknowledgementOf(subject, verdict),
      ...(JSON.parse(verdict?.details ?? '{}') as DecisionEffect),
      blockedUntil,
    };
  });
}

export async function readmit(session: Session, name: string, options: WaitOptions = {}): Promise<Acknowledgement> {
  const { org } = session;
  const { subject } = identifyName(name);
  const found = [...findVerdicts(await session.view.catchUp(), org, { anyOf: { subject: [subject] } })];
  const judged = found.filter(({ kind }) => kind === 'signal');
  const dropped = judged.filter(({ outcome }) => outcome === 'dropped');
  const refused = (refusal: string): Acknowledgement => ({
    state: 'refused',
    refusal,
    subject,
    card: null,
    title: null,
  });
  const position = (dropped.find(({ url }) => url === name.trim()) ?? dropped[0])?.position;
  if (!position) return refused('no signal about it has been dropped');
  const signal = await readEventAt(session, signals, position);
  if (!signal) return refused('the log no longer has its signal');

  const listed = groupBy(
    judged.filter(({ card }) => card !== null),
    ({ card }) => card as string,
  );
  const listings = [...listed].map(([card, sightings]) => ({
    card,
    sources: sightings.map(({ source }) => source ?? ''),
  }));
  const nowMs = session.now();
  const [order] = await append(session, control, [readmitOrder.event(org, nowMs, { signal, position, listings })]);
  const [verdict] = await verdictsOnceApplied(session, nowMs, order as Position, 1, options);
  return acknowledgementOf(subject, verdict);
}

/** A typo would otherwise be acknowledged, and decide nothing. */
function checkName(name: string): void {
  const { subject, host } = identifyName(name);
  if (isCardId(name) || host !== null || subject.startsWith('[')) return;
  throw new UsageError(`"${name}" is not a card id, a URL or owner/repo`);
}

/** The verdicts on the `count` events that were appended together, ending at `last`. None if triage is too slow. */
async function verdictsOnceApplied(
  session: Session,
  at: number,
  last: Position,
  count: number,
  { timeoutMs }: WaitOptions,
) {
  if (!(await untilApplied(session, triage, last, session.org, timeoutMs))) return [];
  const positions = Array.from({ length: count }, (_, index) => ({ ...last, offset: last.offset - count + 1 + index }));
  const found = verdictsOn(
    await session.view.catchUp(),
    session.org,
    positions.map((position) => ({ at, position })),
  );
  return positions.map((position) => found.get(positionKey(position)));
}

function acknowledgementOf(subject: string, verdict: Verdict | undefined): Acknowledgement {
  if (!verdict) return { state: 'published', refusal: null, subject, card: null, title: null };
  const { outcome, reason, card, title } = verdict;
  const isApplied = outcome === 'applied';
  return {
    state: isApplied ? 'applied' : 'refused',
    refusal: isApplied ? null : reason,
    subject: verdict.subject ?? subject,
    card,
    title,
  };
}
