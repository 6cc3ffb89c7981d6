import { policyOf } from '../control/in-force.js';
import type { Card, Lookalike } from '../events/card.js';
import type { Task } from '../runtime/stage.js';
import { table } from '../runtime/state/stores.js';
import { cluesOfCard, cluesOfKill } from './clues.js';
import { decisionsOf, type Subject, subjectKey } from './subjects.js';

/*
 * "Looks like these killed ones." Each decision is tallied under its clues, so marking a card takes one look-up for
 * each of its own words and tags, however many KILLs there are.
 */

interface Tally {
  kills: number;
  /** Cards with the clue that were approved or only dismissed. */
  others: number;
  /** The ids of the latest subjects killed for it, latest first. */
  examples: string[];
}

/** What one subject's latest decision added to the tallies, kept so that the next can take it back. */
interface Lesson {
  clues: string[];
  kill: Omit<Lookalike, 'shared'> | null;
}

const UNKNOWN: Tally = { kills: 0, others: 0, examples: [] };
const MOST_EXAMPLES = 8;
const MOST_SHOWN = 3;
const LONGEST_QUOTE = 200;

const tallies = table<Tally>('clue-tallies', { isResident: true });
const lessons = table<Lesson>('lessons');
const orgsWithLessons = table<true>('orgs-with-lessons', { isResident: true });
export const lookalikeStores = [tallies, lessons, orgsWithLessons];

/** Brings the tallies in line with the subject's own latest decision, which an UNDO may just have uncovered. */
export function learnFrom(task: Task, subject: Subject): void {
  const { org, id } = subject;
  const key = subjectKey(org, id);
  const before = task.get(lessons, key);
  if (before) tally(task, subject, before, -1);
  const lesson = lessonOf(subject);
  tally(task, subject, lesson, 1);
  task.set(lessons, key, lesson);
  if (lesson.kill) task.set(orgsWithLessons, org, true);
}

function lessonOf(decided: Subject): Lesson {
  const ruling = decisionsOf(decided).findLast(({ isInherited }) => !isInherited);
  if (!ruling) return { clues: [], kill: null };
  const { decision, title, reason, at } = ruling;
  if (decision !== 'KILL') return { clues: cluesOfCard(decided.card ?? { title, analysis: null }), kill: null };
  return {
    clues: cluesOfKill(ruling),
    kill: { subject: decided.subject, title: quoted(title), reason: quoted(reason), at },
  };
}

function quoted(text: string | null): string | null {
  return text?.slice(0, LONGEST_QUOTE).toWellFormed() ?? null;
}

function tally(task: Task, { org, id }: Subject, { clues, kill }: Lesson, change: 1 | -1): void {
  for (const clue of clues) {
    const key = `${org}\n${clue}`;
    const known = task.get(tallies, key) ?? UNKNOWN;
    const examples = change > 0 ? [id, ...known.examples] : known.examples.filter((each) => each !== id);
    task.set(
      tallies,
      key,
      kill
        ? { ...known, kills: known.kills + change, examples: examples.slice(0, MOST_EXAMPLES) }
        : { ...known, others: known.others + change },
    );
  }
}

/** The same card, unless it has enough clues whose cards the board nearly always killed. */
export function withLookalikes(task: Task, card: Card): Card {
  const { org } = card;
  if (!task.get(orgsWithLessons, org)) return card;
  const { enabled, minEvidence, minKillShare } = policyOf(task, org).lookalikes;
  // A reopened card shows its own past, which tells more.
  if (!enabled || card.decisions.length > 0) return card;

  let evidence = 0;
  const sharedWith = new Map<string, string[]>();
  for (const clue of cluesOfCard(card)) {
    const { kills, others, examples } = task.get(tallies, `${org}\n${clue}`) ?? UNKNOWN;
    if (kills === 0 || kills / (kills + others) < minKillShare) continue;
    evidence += kills;
    for (const id of examples) sharedWith.set(id, [...(sharedWith.get(id) ?? []), clue]);
  }
  if (evidence < minEvidence) return card;

  const closest = [...sharedWith].sort(([, a], [, b]) => b.length - a.length).slice(0, MOST_SHOWN);
  const looksLikeKilled = closest.flatMap(([id, shared]) => {
    const kill = task.get(lessons, subjectKey(org, id))?.kill;
    return kill ? { ...kill, shared } : [];
  });
  return { ...card, looksLikeKilled };
}
