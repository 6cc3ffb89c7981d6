import { withSighting } from '../board/card.js';
import { carryTitle } from '../board/carried-titles.js';
import { joinRepo, mergeInto, type Subject, saveSubject, subjectById } from '../board/subjects.js';
import type { Task } from '../runtime/stage.js';
import { DAY_MS } from '../runtime/time.js';
import { openCard } from './admission.js';
import { type Arrival, indexTitle } from './arrival.js';
import type { Drop } from './gate.js';

/** Lists a dropped signal on its own card, or else on the card that it matched. Gives that card's id. */
export function sight(task: Task, arrival: Arrival, own: Subject, drop: Drop): string | null {
  if (drop.card === undefined) return null;
  const { signal, identity, policy } = arrival;
  const isOwn = own.card !== null || drop.card === own.id;
  let target = isOwn ? own : subjectById(task, signal.org, drop.card);
  if (!target?.card) {
    // The board decided before there was a card. It gets one now, already closed, to gather the sightings.
    if (!isOwn || own.decisions.length === 0) return null;
    saveSubject(task, openCard(task, arrival, own));
    return own.id;
  }

  const { card } = target;
  // A shared hook lists the signal, but its analysis, repo and title are another subject's.
  const isAboutIt = isOwn || drop.merges;
  target = { ...target, card: withSighting(card, isAboutIt ? signal : { ...signal, analysis: null }) };
  if (drop.merges) mergeInto(task, own, target);
  if (isAboutIt) target = carryTitle(task, joinRepo(task, target, identity), signal.title);
  // In a backfill, this signal would have opened the card. Its neighbours in time must still find its title.
  if (isOwn && signal.at <= card.firstSeenAt - policy.nearDuplicate.windowDays * DAY_MS) {
    indexTitle(task, arrival, card.id);
  }
  saveSubject(task, target);
  return card.id;
}
