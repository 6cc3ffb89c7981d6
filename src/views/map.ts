import { builds, mapPeople, mapVerdicts, sources } from '../../topology/topics.js';
import { BUILD_STEPS, type Build } from '../events/build.js';
import type { MapVerdict } from '../events/candidate.js';
import { groupBy } from '../runtime/group-by.js';
import { Shelf } from './shelf.js';
import type { ViewStore } from './view-store.js';

/** Each build as it last stood in each of its steps. */
export const buildShelf = new Shelf('builds', builds, ({ org, id, step }) => [org, id, step]);
export const mapVerdictShelf = new Shelf('map-verdicts', mapVerdicts, ({ org, build, repo }) => [org, build, repo]);
export const mappedShelf = new Shelf('mapped', sources, ({ org, source }) => [org, source]);
export const peopleShelf = new Shelf('map-people', mapPeople, ({ org, repo, build, kind }) => [org, repo, build, kind]);

export const MAP_SHELVES = [buildShelf, mapVerdictShelf, mappedShelf, peopleShelf];

const inStepOrder = (states: Build[]) =>
  states.sort((a, b) => BUILD_STEPS.indexOf(a.step) - BUILD_STEPS.indexOf(b.step));

/** The last is how the build stands now. */
export function stepsOf(store: ViewStore, org: string, id: string): Build[] {
  return inStepOrder(buildShelf.list(store, org, id));
}

/** Newest first. */
export function buildsOf(store: ViewStore, org: string): Build[] {
  return [...groupBy(buildShelf.list(store, org), ({ id }) => id).values()]
    .flatMap((states) => inStepOrder(states).slice(-1))
    .sort((a, b) => b.requestedAt - a.requestedAt || b.updatedAt - a.updatedAt);
}

/** Best first, and then those that the prefilter stopped. */
export function verdictsOf(store: ViewStore, org: string, build: string): MapVerdict[] {
  const placeOf = ({ place }: MapVerdict) => place ?? Number.MAX_SAFE_INTEGER;
  return mapVerdictShelf.list(store, org, build).sort((a, b) => placeOf(a) - placeOf(b) || (a.repo < b.repo ? -1 : 1));
}
