import { admitted, cycleReports } from '../../topology/topics.js';
import { newCard, withSighting } from '../board/card.js';
import { carryTitle } from '../board/carried-titles.js';
import { matchOf } from '../board/kill-list.js';
import { withLookalikes } from '../board/lookalikes.js';
import { putOnBoard } from '../board/outbound.js';
import { standingRuling } from '../board/rulings.js';
import { decisionsOf, joinRepo, killBlocking, type Subject, saveSubject, subjectById } from '../board/subjects.js';
import { settingsOf } from '../control/in-force.js';
import { Order } from '../control/orders.js';
import { type Analyzed, isRelevant, NO_LLM } from '../events/analysis.js';
import type { Card } from '../events/card.js';
import { type CycleReport, cycleHourOf } from '../events/cycle.js';
import type { Task } from '../runtime/stage.js';
import { table } from '../runtime/state/stores.js';
import { type Arrival, indexTitle } from './arrival.js';
import { ADJUDICATED } from './gates/adjudicated.js';
import { KILL_LIST, killDrop } from './gates/kill-list.js';
import { type Judged, recordDrop, recordQueued } from './verdicts.js';

type Carded = Subject & { card: Card };

/** Only a policy that forgets queues a card again, and it looks no further back than a few windows. */
const MOST_OPENINGS = 16;

/** For each source, the last cycle known to have opened an unanalysed card. More of them would tell nothing new. */
const yieldingCycles = table<string | number>('yielding-cycles', { isResident: true });
export const admissionStores = [yieldingCycles];

/** Gives the signal a card, or makes it the face of the card that its subject has. */
export function openCard(task: Task, arrival: Arrival, subject: Subject): Carded {
  const { signal, identity, position } = arrival;
  const before = subject.card;
  let card = newCard(subject, signal, position, signal.analysis ? null : NO_LLM);
  let opened: Subject = { ...subject, card, decisions: [] };
  if (before) {
    const { repo, firstSeenAt, lastSeenAt, sightingCount, sources } = withSighting(before, signal);
    card = { ...card, repo, firstSeenAt, lastSeenAt, sightingCount, sources };
    const openings = [{ at: before.at, position: before.position }, ...subject.openings].slice(0, MOST_OPENINGS);
    opened = carryTitle(task, { ...opened, card, openings }, before.title);
  }
  indexTitle(task, arrival, card.id);
  return joinRepo(task, opened, identity) as Carded;
}

/** A signal has passed every gate. Its card is queued now, or reserved until its analysis is in. */
export function admit(task: Task, arrival: Arrival, subject: Subject, note: string | null): void {
  const isReopened = standingRuling(decisionsOf(subject)) !== null;
  const opened = openCard(task, arrival, subject);
  const decisions = opened.card.decisions.map((ruling) => ({ ...ruling, isPast: true }));
  const card = isReopened ? { ...opened.card, decisions } : opened.card;
  if (card.analysis || !settingsOf(task, card.org).analysis) {
    queue(task, { ...opened, card }, arrival, note ?? (isReopened ? 'reopened' : null));
    reportOpened(task, card);
  } else {
    saveSubject(task, { ...opened, card: { ...card, unanalysed: null }, isAwaitingAnalysis: true, isQueued: false });
    requestAnalysis(task, card, false);
    report(task, card, 'reserved', null);
  }
}

/** The board may have decided while the LLM was thinking, so the card is checked again. */
export function finishAnalysis(
  { org, card: id, position, isBacklog, analysis, unanalysed, cost, isCached }: Analyzed,
  task: Task,
): void {
  const known = subjectById(task, org, id);
  if (!known?.card || known.card.position.offset !== position.offset) return;
  const card = analysis || !known.card.analysis ? { ...known.card, analysis, unanalysed } : known.card;
  if (isBacklog) {
    saveSubject(task, { ...known, card });
    return;
  }
  if (!known.isAwaitingAnalysis) return;

  const subject = { ...known, card, isAwaitingAnalysis: false };
  const judged = { signal: card, identity: card, position };
  const killed = killDrop(killBlocking(task, subject, null, card.at));
  const ruling = standingRuling(card.decisions);
  const drop =
    killed ?? (ruling && { reason: `the board decided ${ruling.decision}`, matched: matchOf(ruling), until: null });
  if (drop) {
    saveSubject(task, subject);
    const gate = killed ? KILL_LIST : ADJUDICATED;
    // This drop saved nothing, or nothing that the cache has not been credited with.
    if (isCached || cost.tokens > 0) task.count(org, `llm.tooLate.${gate}`, card.at);
    recordDrop(task, judged, gate, { ...drop, reason: `${drop.reason} while it was analysed` }, id);
  } else {
    queue(task, subject, judged, card.decisions.length > 0 ? 'reopened' : null);
  }
  report(task, card, 'resolved', drop ? null : relevanceOf(card));
}

/** Sends cards that are already on the board, unanalysed, to the LLM. */
export const analyzeBacklog = new Order<{ cards: string[] }>('analyze');

export const analyzeBacklogHandler = analyzeBacklog.handle(({ org, body }, task) => {
  if (!task.owns(org)) return;
  for (const id of body.cards) {
    const card = subjectById(task, org, id)?.card;
    if (card?.status === 'pending' && !card.analysis) requestAnalysis(task, card, true);
  }
});

function queue(task: Task, subject: Carded, judged: Judged, note: string | null): void {
  const { card } = saveSubject(task, { ...subject, card: withLookalikes(task, subject.card), isQueued: true });
  putOnBoard(task, card);
  recordQueued(task, judged, card.id, note);
}

function requestAnalysis(task: Task, card: Card, isBacklog: boolean): void {
  const { org, id, position, at, subject, source, url, title, repo, content } = card;
  task.emit(admitted, { org, card: id, position, isBacklog, at, subject, source, url, title, repo, content });
}

function reportOpened(task: Task, card: Card): void {
  if (!card.analysis) {
    const key = `${card.org}\n${card.source}`;
    const cycle = cycleHourOf(card);
    if (task.get(yieldingCycles, key) === cycle) return;
    task.set(yieldingCycles, key, cycle);
  }
  report(task, card, 'opened', relevanceOf(card));
}

function report(
  task: Task,
  { org, source, cycle, at }: Card,
  type: CycleReport['type'],
  relevance: CycleReport['relevance'],
): void {
  task.emit(cycleReports, { org, source, cycle, at, type, relevance });
}

function relevanceOf({ analysis }: Card): CycleReport['relevance'] {
  if (!analysis) return 'unanalysed';
  return isRelevant(analysis) ? 'relevant' : 'irrelevant';
}
